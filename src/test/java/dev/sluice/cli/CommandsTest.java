package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.command.SluiceCommand;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.SampleFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandsTest {
    @TempDir
    Path folder;

    @Test
    void everyCommandsHelpHasAnExampleAndFitsATerminal() {
        var terminal =
                new Terminal(Map.of(), InputStream.nullInputStream(), Writer.nullWriter(), Writer.nullWriter(), 0);
        String overview = Invocation.of(folder, "--help").exited(0).out();
        String completion = Invocation.of(folder, "completion").exited(0).out();

        assertThat(SluiceCommand.commands(terminal).getHelp().subcommands().keySet())
                .contains("upload", "retry")
                .allSatisfy(name -> {
                    String help =
                            Invocation.of(folder, name, "--help").exited(0).out();
                    assertThat(help).containsPattern("Example.*\n  .*sluice " + name);
                    assertThat(help.lines()).allMatch(line -> line.length() <= 80);
                    assertThat(overview).contains("  " + name + " ");
                    assertThat(completion).contains("_picocli_sluice_" + name.replace("-", ""));
                });
    }

    @Test
    void theVersionIsThatOfTheBuild() {
        assertThat(Invocation.of(folder, "--version").exited(0).out()).matches("sluice \\d+\\.\\d+\\.\\d+\\S*\n");
    }

    @Test
    void aMissingOrMisspeltCommandIsBadUsage() {
        assertThat(Invocation.of(folder).exited(2).err()).contains("Commands:");
        assertThat(Invocation.of(folder, "uplaod").exited(2).err()).contains("Did you mean: sluice upload");
    }

    @Test
    void serveNamesABadSettingInOneLine() throws IOException {
        SampleFiles.write(folder, "sluice.yaml", "sluice:\n  prot: 1\n");

        Invocation run = Invocation.of(folder, "serve", "--config", folder.resolve("sluice.yaml"));

        assertThat(run.exited(2).err().lines()).singleElement().asString().contains("line 2", "sluice.prot");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{#if open}never closed", "{qeury.name}", "{#include team /}"})
    void serveAndCheckNameABrokenPageInOneLine(String html) throws IOException {
        SampleFiles.write(folder, "sluice.yaml", "sluice: { port: 0 }");
        SampleFiles.write(folder, "pages/team.html", html);

        for (String command : List.of("serve", "check")) {
            assertThat(Invocation.of(folder, command, "--config", folder.resolve("sluice.yaml"))
                            .exited(2)
                            .err())
                    .contains("team.html")
                    .hasLineCount(1);
        }
    }

    @Test
    void checkTellsAnOutageFromWrongCredentials() throws IOException {
        try (var receiver = Receiver.start()) {
            SampleFiles.write(folder, "sluice.yaml", """
                    sluice:
                      remotes:
                        here: { type: file, path: . }
                        partner: { type: http, url: "%s" }
                    """.formatted(receiver.url()));
            Supplier<Invocation> check =
                    () -> Invocation.of(folder, "check", "--config", folder.resolve("sluice.yaml"));

            assertThat(check.get().exited(0).out())
                    .containsPattern("here +file +ok")
                    .containsPattern("partner +http +ok");
            receiver.script(_ -> Answer.status(503));
            assertThat(check.get().exited(75).out()).containsPattern("partner +http +failed +HTTP 503");
            receiver.script(_ -> Answer.status(401));
            assertThat(check.get().exited(2).out()).containsPattern("partner +http +failed +HTTP 401");
            assertThat(folder.resolve("sluice-data")).doesNotExist();
        }
    }

    @Test
    void aServerThatIsNotSluiceIsNamedAsSuch() {
        try (var receiver = Receiver.start()) {
            receiver.script(_ -> Answer.status(200).body("<html>"));

            assertThat(Invocation.of(folder, "jobs", "--server", receiver.url())
                            .exited(2)
                            .err())
                    .contains("not as Sluice does");
        }
    }
}
