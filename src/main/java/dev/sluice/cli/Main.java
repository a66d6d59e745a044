package dev.sluice.cli;

import dev.sluice.cli.command.SluiceCommand;
import dev.sluice.cli.terminal.Terminal;
import io.quarkus.runtime.LaunchMode;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.util.List;

/** Where the program starts. A static {@code main} runs before Quarkus does, so a command pays only for what it uses. */
@QuarkusMain
public final class Main {
    private Main() {}

    /** Runs one command, and ends the process with its exit code. */
    public static void main(String... args) {
        Carriers.configure();
        if (Boolean.getBoolean(HeapGrowth.PROPERTY)) {
            HeapGrowth.watch();
        }
        Terminal terminal = Terminal.ofProcess();
        if (!"UTF-8".equals(System.getProperty("sun.jnu.encoding"))) {
            terminal.tell("Warning: files whose names are not ASCII need a UTF-8 locale; set LC_ALL=C.UTF-8");
        }
        int code;
        try (var _ = new Preloader(List.of(args))) {
            code = SluiceCommand.run(terminal, args.length == 0 ? testArguments() : args);
        }
        // In dev mode this method returns at every reload, in a process that must live on.
        if (LaunchMode.current() != LaunchMode.DEVELOPMENT) {
            System.exit(code);
        }
    }

    /** Quarkus's integration tests can pass only system properties, and expect a server. */
    private static String[] testArguments() {
        String port = System.getProperty("quarkus.http.port");
        String config = System.getProperty("sluice.test.config");
        return port == null || config == null
                ? new String[0]
                : new String[] {"serve", "--port", port, "--config", config};
    }
}
