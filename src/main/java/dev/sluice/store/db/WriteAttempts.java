package dev.sluice.store.db;

import dev.sluice.engine.queue.model.WriteAttempt;
import dev.sluice.remote.trace.Tracing;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** Runs writes so that their fate can be known after a failure: at once where that is possible, and otherwise later. */
public record WriteAttempts(Database database) {
    /** With these, the commit record did not get into the write-ahead log. After a failed sync it may be there. */
    private static final Set<SQLiteErrorCode> NOT_WRITTEN =
            Set.of(SQLiteErrorCode.SQLITE_FULL, SQLiteErrorCode.SQLITE_IOERR_WRITE);

    public <T> T write(WriteAttempt attempt, Function<Transaction, T> work) {
        return write(List.of(attempt), work);
    }

    /** One write for several callers. It commits only if none of them has given up. */
    public <T> T write(List<WriteAttempt> attempts, Function<Transaction, T> work) {
        try {
            return database.write(Tracing.carryFunction(transaction -> run(transaction, attempts, work)));
        } catch (RuntimeException e) {
            if (SqlFailures.sqlCause(e).filter(WriteAttempts::provesRollback).isPresent()) {
                attempts.forEach(WriteAttempt::rolledBack);
            }
            throw e;
        }
    }

    /** PostgreSQL frees a transaction's locks only when it has ended. SQLite's one writer takes its writes in order. */
    public boolean hasEnded(WriteAttempt attempt) {
        return database.write(transaction -> {
            // This changes nothing, but it is a real write. So it fails on a standby, which may lack the latest rows,
            // and in SQLite's log it overwrites a commit that was not synced, which a crash could otherwise bring back.
            transaction.execute("INSERT INTO store (identity) VALUES ('')");
            transaction.execute("DELETE FROM store WHERE identity = ''");
            return !database.shared()
                    || transaction
                            .query("SELECT pg_try_advisory_xact_lock(?)", attempt.id())
                            .mapTo(Boolean.class)
                            .one();
        });
    }

    private <T> T run(Transaction transaction, List<WriteAttempt> attempts, Function<Transaction, T> work) {
        if (attempts.stream().anyMatch(WriteAttempt::abandoned)) {
            throw SqlFailures.unavailable("the write waited too long", null);
        }
        if (database.shared()) {
            transaction.executeIn(
                    "SELECT pg_advisory_xact_lock(id) FROM <ids> AS attempts (id)",
                    attempts.stream().map(WriteAttempt::id).toList());
        }
        T result = work.apply(transaction);
        if (!attempts.stream().allMatch(WriteAttempt::mayCommit)) {
            // Not a rejection, which promises that nothing has been written and so is not rolled back.
            throw new IllegalStateException("The write took too long, and its caller has given up");
        }
        return result;
    }

    private static boolean provesRollback(SQLException failure) {
        return switch (failure) {
            case SQLiteException sqlite -> NOT_WRITTEN.contains(sqlite.getResultCode());
            case PSQLException postgres -> {
                // A FATAL can follow a commit, and class 08 is how a pooler says that it lost the server.
                ServerErrorMessage answer = postgres.getServerErrorMessage();
                yield answer != null
                        && "ERROR".equals(answer.getSeverity())
                        && !String.valueOf(answer.getSQLState()).startsWith("08");
            }
            default -> false;
        };
    }
}
