package dev.sluice.store.db;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.jspecify.annotations.Nullable;

/**
 * One statement run for many rows, with its values set in order. It is plain JDBC, for the two statements that run once
 * for each file, where Jdbi's binding would cost more than the database's work.
 */
public final class BatchStatement implements AutoCloseable {
    private final PreparedStatement statement;
    private int column;

    private interface Call {
        void run() throws SQLException;
    }

    public BatchStatement(Transaction transaction, String sql) {
        try {
            statement = transaction.sql().getConnection().prepareStatement(sql);
        } catch (SQLException e) {
            throw new UnableToExecuteStatementException(e, null);
        }
    }

    public BatchStatement set(long value) {
        return call(() -> statement.setLong(++column, value));
    }

    public BatchStatement set(boolean value) {
        return call(() -> statement.setBoolean(++column, value));
    }

    public BatchStatement set(@Nullable String value) {
        return call(() -> statement.setString(++column, value));
    }

    public BatchStatement setNoText(int columns) {
        for (int i = 0; i < columns; i++) {
            set(null);
        }
        return this;
    }

    /** Ends a row. */
    public void next() {
        column = 0;
        call(statement::addBatch);
    }

    public void execute() {
        call(statement::executeBatch);
    }

    @Override
    public void close() {
        call(statement::close);
    }

    private BatchStatement call(Call call) {
        try {
            call.run();
            return this;
        } catch (SQLException e) {
            throw new UnableToExecuteStatementException(e, null);
        }
    }
}
