package dev.sluice.cli.terminal;

/** The exit codes. Scripts are written against them. */
public enum Exit {
    OK(0),
    FAILED(1),
    USAGE(2),
    TRY_AGAIN(75),
    /** Only for show: after a signal the JVM ends with 128 plus its number, whatever a command returns. */
    INTERRUPTED(130);

    public final int code;

    Exit(int code) {
        this.code = code;
    }
}
