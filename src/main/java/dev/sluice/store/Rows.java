package dev.sluice.store;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.jspecify.annotations.Nullable;

/**
 * One statement run for many rows, with its values set in order. It is plain JDBC, for the two statements that run once
 * for each file, where Jdbi's binding would cost more than the database's work.
 */
final class Rows implements AutoCloseable {
    private final PreparedStatement statement;
    private int column;

    private interface Call {
        void run() throws SQLException;
    }

    Rows(Transaction transaction, String sql) {
        try {
            statement = transaction.sql().getConnection().prepareStatement(sql);
        } catch (SQLException e) {
            throw new UnableToExecuteStatementException(e, null);
        }
    }

    Rows set(long value) {
        return call(() -> statement.setLong(++column, value));
    }

    Rows set(boolean value) {
        return call(() -> statement.setBoolean(++column, value));
    }

    Rows set(@Nullable String value) {
        return call(() -> statement.setString(++column, value));
    }

    Rows setNoText(int columns) {
        for (int i = 0; i < columns; i++) {
            set(null);
        }
        return this;
    }

    /** Ends a row. */
    void next() {
        column = 0;
        call(statement::addBatch);
    }

    void execute() {
        call(statement::executeBatch);
    }

    @Override
    public void close() {
        call(statement::close);
    }

    private Rows call(Call call) {
        try {
            call.run();
            return this;
        } catch (SQLException e) {
            throw new UnableToExecuteStatementException(e, null);
        }
    }
}
