package dev.sluice.store;

import dev.sluice.upload.job.Code;
import dev.sluice.upload.job.Rejection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns what the drivers throw into what the store's interfaces promise. */
final class Failures {
    private static final int SQLITE_FULL = 13;
    private static final String POSTGRESQL_DISK_FULL = "53100";

    private Failures() {}

    static Optional<SQLException> sqlCause(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .filter(SQLException.class::isInstance)
                .map(SQLException.class::cast)
                .reduce((_, deeper) -> deeper);
    }

    static RuntimeException translate(RuntimeException failure) {
        if (failure instanceof Rejection) {
            return failure;
        }
        return sqlCause(failure).<RuntimeException>map(Failures::rejection).orElse(failure);
    }

    static Rejection unavailable(String why, @Nullable Throwable cause) {
        return new Rejection(Code.STORE_UNAVAILABLE, "The database is not available (%s)".formatted(why), cause);
    }

    static String firstLine(Throwable failure) {
        return String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
    }

    private static Rejection rejection(SQLException cause) {
        if (cause.getErrorCode() == SQLITE_FULL || POSTGRESQL_DISK_FULL.equals(cause.getSQLState())) {
            return new Rejection(Code.SPOOL_FULL, "The database's disk is full. Try again when there is room", cause);
        }
        return unavailable(firstLine(cause), cause);
    }
}
