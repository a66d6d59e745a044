package dev.sluice.cli.command;

import dev.sluice.cli.terminal.Terminal;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(name = "completion", description = "Prints a script that completes commands in bash and zsh.", footer = """

        Example, for ~/.bashrc:
          source <(sluice completion)""")
public final class CompletionCommand implements Runnable {
    private final Terminal terminal;

    CompletionCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        terminal.out().println(AutoComplete.bash("sluice", SluiceCommand.commands(terminal)));
    }
}
