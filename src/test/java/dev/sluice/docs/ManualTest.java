package dev.sluice.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.command.SluiceCommand;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.testing.SampleFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the manual to the files, flags and messages that it names. */
class ManualTest {
    private static final Pattern COMMAND = Pattern.compile("(?m)(?:^|[ /(])sluice ([a-z][a-z-]*)([^|#\n]*)");
    private static final Pattern FLAG = Pattern.compile("(?<![\\w-])--[a-z][a-z-]*");
    private static final Pattern CODE = Pattern.compile("`([^`]+)`");

    private static Manual manual;

    @BeforeAll
    static void read() throws IOException {
        manual = new Manual(Path.of(""));
    }

    @Test
    void everyLinkLeadsToAFileAndAHeading() {
        assertThat(manual.brokenLinks()).isEmpty();
    }

    @Test
    void aLinkToAMissingFileOrHeadingIsFound(@TempDir Path root) throws IOException {
        SampleFiles.write(root, "README.md", "[a](docs/a.md#the-sync-command) [b](docs/a.md#gone) ![c](c.png) [d](..)");
        SampleFiles.write(root, "docs/a.md", "## The `sync` command\n\n| [up](../README.md) | [src](../src/A.java) |");
        Files.createDirectory(root.resolve("examples"));

        assertThat(new Manual(root).brokenLinks())
                .containsExactly(
                        "README.md: docs/a.md#gone", "README.md: c.png", "README.md: ..", "docs/a.md: ../src/A.java");
    }

    @Test
    void theIndexLeadsToEveryPage() {
        Page index = Page.read(Path.of("docs/README.md").toAbsolutePath());

        assertThat(index.links().stream().map(link -> Manual.targetOf(index, URI.create(link))))
                .containsAll(manual.pages().stream()
                        .map(Page::file)
                        .filter(file -> file.startsWith(index.file().getParent()) && !file.equals(index.file()))
                        .toList());
    }

    @Test
    void everyCommandInAnExampleHasTheFlagsThatItIsGiven() {
        var flags = new HashMap<String, List<String>>();
        List<MatchResult> commands = manual.pages().stream()
                .flatMap(page -> page.blocks().stream())
                .filter(block -> block.language().equals("sh"))
                .flatMap(block -> COMMAND.matcher(block.text()).results())
                .toList();

        assertThat(commands)
                .hasSizeGreaterThan(50)
                .allSatisfy(command -> assertThat(flagsIn(command.group(2)))
                        .as(command.group())
                        .isSubsetOf(flags.computeIfAbsent(command.group(1), ManualTest::flagsOf)));
    }

    @Test
    void theReferenceNamesEveryFlagOfTheTransferCommands() throws IOException {
        assertThat(flagsIn(Files.readString(Path.of("docs/commands.md"))))
                .containsAll(Stream.of("sync", "verify", "ls", "jobs")
                        .flatMap(name -> flagsOf(name).stream())
                        .toList());
    }

    @Test
    void everyMessageThatTroubleshootingQuotesIsInTheSource() throws IOException {
        List<String> messages = Files.readAllLines(Path.of("docs/troubleshooting.md")).stream()
                .dropWhile(line -> !line.equals("## By message"))
                .filter(line -> line.startsWith("| `"))
                .flatMap(row -> CODE.matcher(row.split("\\|", 3)[1]).results())
                .map(code -> code.group(1))
                .toList();
        List<String> sources = sources();

        assertThat(messages).hasSizeGreaterThan(40).allSatisfy(message -> {
            List<String> parts = List.of(message.split("…", -1));
            var whole = Pattern.compile(parts.stream().map(Pattern::quote).collect(Collectors.joining(".{1,80}")));
            assertThat(sources.stream()
                            .anyMatch(text -> text.contains(parts.getFirst())
                                    && whole.matcher(text).find()))
                    .as(message)
                    .isTrue();
        });
    }

    private static List<String> flagsOf(String command) {
        var help = new StringWriter();
        var terminal = new Terminal(Map.of(), InputStream.nullInputStream(), help, Writer.nullWriter(), 0);
        SluiceCommand.run(terminal, command, "--help");
        assertThat(help.toString()).startsWith("Usage: sluice " + command);
        return flagsIn(help.toString());
    }

    private static List<String> flagsIn(String text) {
        return FLAG.matcher(text).results().map(MatchResult::group).toList();
    }

    /** Each file of the program as one line, without its comments, and with adjacent string literals joined. */
    private static List<String> sources() throws IOException {
        var texts = new ArrayList<String>();
        for (String folder : List.of("src/main/java", "scripts")) {
            try (Stream<Path> files = Files.walk(Path.of(folder))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    texts.add(Files.readAllLines(file).stream()
                            .map(String::strip)
                            .filter(line -> Stream.of("*", "/*", "//", "#").noneMatch(line::startsWith))
                            .collect(Collectors.joining(" "))
                            .replace("\" + \"", ""));
                }
            }
        }
        return texts;
    }
}
