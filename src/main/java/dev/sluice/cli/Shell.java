package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Console;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a command has from whoever started it: variables, input, and two outputs on which every text stays text. */
final class Shell {
    private static final Pattern NOT_TEXT =
            Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{202a}-\\x{202e}\\x{2066}-\\x{2069}]");
    private static final String ERASE_LINE = "\r\033[K";

    private final Map<String, String> env;
    private final InputStream in;
    private final PrintWriter out;
    private final PrintWriter err;
    private final int columns;
    private boolean statusShown;

    /** With {@code columns} for the width of standard error, or 0 if that is no terminal. */
    Shell(Map<String, String> env, InputStream in, Writer out, Writer err, int columns) {
        this.env = env;
        this.in = in;
        this.out = new PrintWriter(out, true);
        this.err = new PrintWriter(err, true);
        this.columns = columns;
    }

    /** The JVM cannot tell whether standard error alone is a terminal, so the launcher says. */
    static Shell ofProcess() {
        Integer columns = Integer.getInteger("sluice.columns");
        return new Shell(
                System.getenv(),
                System.in,
                new OutputStreamWriter(System.out, UTF_8),
                new OutputStreamWriter(System.err, UTF_8),
                columns != null ? columns : hasTerminal() ? 80 : 0);
    }

    private static boolean hasTerminal() {
        return Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();
    }

    /** Escapes, as JSON does, whatever a terminal would obey instead of showing. */
    static String plain(String text) {
        return NOT_TEXT.matcher(text)
                .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
    }

    Map<String, String> env() {
        return env;
    }

    Optional<String> variable(String name) {
        return Optional.ofNullable(env.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    InputStream in() {
        return in;
    }

    /** Standard output as it is, for the program's own texts of many lines. */
    PrintWriter out() {
        return out;
    }

    /** Standard error as it is. */
    PrintWriter err() {
        return err;
    }

    int columns() {
        return columns;
    }

    /** One line of a command's result. */
    void print(String line) {
        out.println(plain(line));
    }

    /** One line for a person, on standard error. */
    synchronized void tell(String line) {
        eraseStatus();
        err.println(plain(line));
    }

    /** A line on the terminal that whatever comes next replaces. */
    synchronized void status(String line) {
        String shown = plain(line);
        err.print(ERASE_LINE + shown.substring(0, Math.clamp(columns - 1, 0, shown.length())));
        err.flush();
        statusShown = true;
    }

    synchronized void eraseStatus() {
        if (statusShown) {
            err.print(ERASE_LINE);
            err.flush();
            statusShown = false;
        }
    }
}
