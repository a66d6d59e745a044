package dev.sluice.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

/** Prints the completion script. */
@Command(name = "completion", description = "Prints a script that completes commands in bash and zsh.", footer = """

        Example, for ~/.bashrc:
          source <(sluice completion)""")
final class CompletionCommand implements Runnable {
    private final Shell shell;

    CompletionCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public void run() {
        shell.out().println(AutoComplete.bash("sluice", SluiceCommand.commands(shell)));
    }
}
