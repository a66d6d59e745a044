package dev.sluice.docs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;

/** One Markdown file of the manual. */
record Page(Path file, Node document) {
    /** A block of code, with the heading that it stands under. */
    record Block(String heading, String language, String text) {}

    static Page read(Path file) {
        try {
            return new Page(file, Parser.builder().build().parse(Files.readString(file)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Where its links and images point, as written. */
    List<String> links() {
        return below(document)
                .flatMap(node -> switch (node) {
                    case Link link -> Stream.of(link.getDestination());
                    case Image image -> Stream.of(image.getDestination());
                    default -> Stream.<String>empty();
                })
                .toList();
    }

    /** The names by which a link reaches its headings, as GitHub makes them. */
    List<String> anchors() {
        var anchors = new ArrayList<String>();
        below(document).filter(Heading.class::isInstance).forEach(heading -> {
            String name = textOf(heading)
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\p{L}\\p{N}_ -]", "")
                    .replace(' ', '-');
            String free = name;
            for (int repeat = 1; anchors.contains(free); repeat++) {
                free = name + "-" + repeat;
            }
            anchors.add(free);
        });
        return anchors;
    }

    List<Block> blocks() {
        var blocks = new ArrayList<Block>();
        String heading = "";
        for (Node node : below(document).toList()) {
            if (node instanceof Heading) {
                heading = textOf(node);
            } else if (node instanceof FencedCodeBlock code) {
                blocks.add(new Block(heading, code.getInfo(), code.getLiteral()));
            }
        }
        return blocks;
    }

    private static String textOf(Node parent) {
        return below(parent)
                .map(node -> switch (node) {
                    case Text text -> text.getLiteral();
                    case Code code -> code.getLiteral();
                    default -> "";
                })
                .collect(Collectors.joining());
    }

    private static Stream<Node> below(Node parent) {
        return Stream.iterate(parent.getFirstChild(), Objects::nonNull, Node::getNext)
                .flatMap(child -> Stream.concat(Stream.of(child), below(child)));
    }
}
