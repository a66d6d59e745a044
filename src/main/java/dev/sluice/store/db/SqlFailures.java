package dev.sluice.store.db;

import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Rejection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteException;

/**
 * Turns what the drivers throw into what the store's interfaces promise. Only trouble with the database itself becomes a
 * rejection. A statement that it finds fault with is a bug, which must not be waited out in silence.
 */
public final class SqlFailures {
    private static final int SQLITE_FULL = 13;
    private static final String POSTGRESQL_DISK_FULL = "53100";

    /** SQLite's primary result codes for a file that is locked, read-only, damaged, full or out of reach. */
    private static final Set<Integer> SQLITE_OUTAGES = Set.of(3, 5, 6, 7, 8, 9, 10, 11, SQLITE_FULL, 14, 15, 26);

    /**
     * PostgreSQL's states for a lost connection or login, a read-only server, an idle transaction that it ended, a
     * missing database, a conflict, a lack of resources, a lock, a shutdown or timeout, and its own faults.
     */
    private static final Pattern POSTGRESQL_OUTAGES = Pattern.compile("(08|28|3D|40|53|57|58|XX)...|25006|25P03|55P03");

    private SqlFailures() {}

    /** Whether the database is in trouble, and not the statement. */
    public static boolean isOutage(Throwable failure) {
        return sqlCause(failure).filter(SqlFailures::hasOutageCode).isPresent();
    }

    public static Optional<SQLException> sqlCause(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .filter(SQLException.class::isInstance)
                .map(SQLException.class::cast)
                .reduce((_, deeper) -> deeper);
    }

    /** PostgreSQL's code for a failure, or the empty text. */
    public static String sqlState(Throwable failure) {
        return sqlCause(failure).map(SQLException::getSQLState).orElse("");
    }

    public static RuntimeException translate(RuntimeException failure) {
        if (failure instanceof Rejection || !isOutage(failure)) {
            return failure;
        }
        return sqlCause(failure).<RuntimeException>map(SqlFailures::rejection).orElse(failure);
    }

    public static Rejection unavailable(String why, @Nullable Throwable cause) {
        return new Rejection(Code.STORE_UNAVAILABLE, "The database is not available (%s)".formatted(why), cause);
    }

    public static String firstLine(Throwable failure) {
        return String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
    }

    private static boolean hasOutageCode(SQLException cause) {
        if (cause instanceof SQLiteException) {
            return SQLITE_OUTAGES.contains(cause.getErrorCode() & 0xff);
        }
        // The pool's own failures, such as a wait that was too long, have no state.
        return cause.getSQLState() == null
                || POSTGRESQL_OUTAGES.matcher(cause.getSQLState()).matches();
    }

    private static Rejection rejection(SQLException cause) {
        if (cause.getErrorCode() == SQLITE_FULL || POSTGRESQL_DISK_FULL.equals(cause.getSQLState())) {
            return new Rejection(Code.SPOOL_FULL, "The database's disk is full. Try again when there is room", cause);
        }
        return unavailable(firstLine(cause), cause);
    }
}
