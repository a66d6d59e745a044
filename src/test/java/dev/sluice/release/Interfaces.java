package dev.sluice.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.SluiceProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lists what a build offers, as lines to which a later build may only add. */
final class Interfaces {
    private static final Pattern COMMAND = Pattern.compile(
            "function _picocli_(\\w+)\\(\\).*?local flag_opts=\"(.*?)\".*?local arg_opts=\"(.*?)\"", Pattern.DOTALL);
    private static final Pattern FLAG = Pattern.compile("-[\\w-]+");

    private Interfaces() {}

    /** Each command with each of its flags, as the completion script names them. */
    static SortedSet<String> flags(Path launcher, Path folder) throws IOException {
        var lines = new TreeSet<String>();
        try (var completion = SluiceProcess.program(folder, Map.of(), launcher.toString(), "completion")) {
            assertThat(completion.awaitExit()).as(completion.err()).isZero();
            COMMAND.matcher(completion.out()).results().forEach(command -> {
                String name = command.group(1).replace('_', ' ');
                FLAG.matcher(command.group(2)).results().forEach(flag -> lines.add(name + " " + flag.group()));
                FLAG.matcher(command.group(3))
                        .results()
                        .forEach(flag -> lines.add(name + " " + flag.group() + " VALUE"));
            });
        }
        return lines;
    }

    /** Each migration's digest and name, as {@code sha256sum} prints them. */
    static SortedSet<String> migrations(Path checkout) throws IOException {
        var lines = new TreeSet<String>();
        try (Stream<Path> files = Files.list(checkout.resolve("src/main/resources/db/migration"))) {
            for (Path file : files.toList()) {
                lines.add(SampleFiles.sha256(Files.readAllBytes(file)) + "  " + file.getFileName());
            }
        }
        return lines;
    }
}
