package dev.sluice.cli;

import io.quarkus.runtime.LaunchMode;
import io.quarkus.runtime.annotations.QuarkusMain;

/** Where the program starts. A static {@code main} runs before Quarkus does, so a command pays only for what it uses. */
@QuarkusMain
public final class Main {
    private Main() {}

    /** Runs one command, and ends the process with its exit code. */
    public static void main(String... args) {
        Shell shell = Shell.ofProcess();
        if (!"UTF-8".equals(System.getProperty("sun.jnu.encoding"))) {
            shell.tell("Warning: files whose names are not ASCII need a UTF-8 locale; set LC_ALL=C.UTF-8");
        }
        int code = SluiceCommand.run(shell, args.length == 0 ? testArguments() : args);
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
