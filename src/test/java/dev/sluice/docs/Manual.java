package dev.sluice.docs;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The README, the docs and the examples' own pages, below the root of a checkout or of the unpacked archive. */
public final class Manual {
    private final Path root;
    private final List<Page> pages = new ArrayList<>();

    public Manual(Path folder) throws IOException {
        root = folder.toAbsolutePath().normalize();
        for (String part : List.of("README.md", "docs", "examples")) {
            try (Stream<Path> files = Files.walk(root.resolve(part))) {
                files.filter(file -> file.toString().endsWith(".md"))
                        .sorted()
                        .map(Page::read)
                        .forEach(pages::add);
            }
        }
    }

    /** Each relative link that leads to no file below the root, or to no heading in it, after the name of its page. */
    public List<String> brokenLinks() {
        return pages.stream()
                .flatMap(page -> page.links().stream()
                        .filter(link -> !resolves(page, URI.create(link)))
                        .map(link -> root.relativize(page.file()) + ": " + link))
                .toList();
    }

    List<Page> pages() {
        return pages;
    }

    static Path targetOf(Page page, URI link) {
        return link.getPath().isEmpty()
                ? page.file()
                : page.file().resolveSibling(link.getPath()).normalize();
    }

    private boolean resolves(Page page, URI link) {
        if (link.isAbsolute()) {
            return true;
        }
        Path target = targetOf(page, link);
        return link.getFragment() == null
                ? target.startsWith(root) && Files.exists(target)
                : pages.stream()
                        .anyMatch(other ->
                                other.file().equals(target) && other.anchors().contains(link.getFragment()));
    }
}
