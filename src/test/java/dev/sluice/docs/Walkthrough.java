package dev.sluice.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.SluiceProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Follows a page as its reader does, a heading at a time, in a folder that is also the reader's home. A {@code yaml} block
 * is saved as sluice.yaml. An {@code sh} block runs in a shell that keeps what earlier blocks exported, but if it
 * starts the service, only that line runs, and is left running on a free port. A {@code text} block must be in the output of the block
 * before it, apart from numbers, times and ids.
 */
final class Walkthrough implements AutoCloseable {
    private static final String USUAL_SERVICE = "http://127.0.0.1:8080";
    private static final Pattern SERVE = Pattern.compile("(\\./)?sluice serve\\b");
    private static final Pattern VARIES = Pattern.compile("…|\\b\\p{XDigit}{64}|\\d[\\p{XDigit}TZ:.,-]*( (B|KiB)\\b)?");

    private final Path folder;
    private final List<Page.Block> remaining;
    private final Map<String, String> env = new HashMap<>();
    private final Map<String, String> replacements = new LinkedHashMap<>();
    private SluiceProcess service;

    Walkthrough(String page, Path folder) throws IOException {
        this.folder = folder;
        remaining = new ArrayList<>(Page.read(Path.of(page)).blocks());
        Files.createSymbolicLink(folder.resolve("sluice"), SluiceProcess.LAUNCHER);
        Files.writeString(folder.resolve("exported"), "");
        env.put("HOME", folder.toString());
        env.put("JAVA_HOME", System.getProperty("java.home"));
        env.put("PATH", folder + ":" + System.getenv("PATH"));
        // The developer's own configuration must play no part.
        env.put("XDG_CONFIG_HOME", folder.resolve(".config").toString());
        env.put("RCLONE_CONFIG", "");
        env.put("SLUICE_PORT", "0");
        String cache = System.getProperty("sluice.test.cache");
        if (cache != null) {
            env.putAll(Map.of("XDG_CACHE_HOME", cache, "SLUICE_AOT", "wait"));
        }
    }

    /** Fills in what a reader would: a placeholder, or the address of a server. The page must still have it. */
    Walkthrough replacing(String written, String actual) {
        assertThat(remaining)
                .as("blocks with %s", written)
                .anyMatch(block -> block.text().contains(written));
        replacements.put(written, actual);
        return this;
    }

    /** Follows the blocks under the next heading, all of whose commands must succeed, and gives what the last of them printed. */
    String follow(String heading) throws IOException {
        String output = "";
        assertThat(remaining.getFirst().heading()).isEqualTo(heading);
        while (!remaining.isEmpty() && remaining.getFirst().heading().equals(heading)) {
            Page.Block block = remaining.removeFirst();
            switch (block.language()) {
                case "yaml" -> Files.writeString(folder.resolve("sluice.yaml"), fillIn(block.text()));
                case "sh" ->
                    output = SERVE.matcher(block.text()).lookingAt() ? serve(block.text()) : run(block.text(), 0);
                default -> {
                    for (String line : block.text().lines().toList()) {
                        assertThat(generalised(output)).as(output).contains(generalised(line));
                    }
                }
            }
        }
        return output;
    }

    /** The first commands under a heading that is yet to be followed. */
    String commandsOf(String heading) {
        return remaining.stream()
                .filter(block ->
                        block.heading().equals(heading) && block.language().equals("sh"))
                .findFirst()
                .orElseThrow()
                .text();
    }

    /** Runs commands up to the first that fails, and gives all that they printed. */
    String run(String commands, int expectedExit) throws IOException {
        try (SluiceProcess shell = start(fillIn(commands) + "\nexport -p > \"$HOME/exported\"")) {
            assertThat(shell.awaitExit()).as("%s%s", commands, shell.log()).isEqualTo(expectedExit);
            return shell.log();
        }
    }

    SluiceProcess service() {
        return service;
    }

    /** So that no block can be added to a page and go untested. */
    void assertFinished() {
        assertThat(remaining).as("blocks that were not followed").isEmpty();
    }

    @Override
    public void close() {
        if (service != null) {
            service.close();
        }
    }

    private String serve(String commands) throws IOException {
        service = start("exec " + commands.lines().findFirst().orElseThrow()).awaitListening();
        replacements.put(USUAL_SERVICE, service.url());
        env.put("SLUICE_SERVER", service.url());
        return service.log();
    }

    private SluiceProcess start(String script) throws IOException {
        return SluiceProcess.program(folder, env, "sh", "-ec", ". ./exported\n" + script);
    }

    private String fillIn(String text) {
        for (var replacement : replacements.entrySet()) {
            text = text.replace(replacement.getKey(), replacement.getValue());
        }
        return text;
    }

    private static String generalised(String output) {
        return VARIES.matcher(output).replaceAll("#").replaceAll(" +", " ").strip();
    }
}
