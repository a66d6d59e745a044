package dev.sluice.store.sqlite;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jdbi.v3.core.statement.DefaultStatementBuilder;
import org.jdbi.v3.core.statement.StatementContext;

/**
 * Keeps one connection's prepared statements until it closes. SQLite's driver keeps none, and compiling a small write
 * costs several times as much as running it. The driver spoils a statement that fails, so close the connection then.
 */
final class StatementCache extends DefaultStatementBuilder {
    private static final int MAX_KEPT = 128;

    private final Map<String, PreparedStatement> idle = new HashMap<>();
    private final IdentityHashMap<Statement, String> inUse = new IdentityHashMap<>();

    @Override
    public PreparedStatement create(Connection connection, String sql, StatementContext context) throws SQLException {
        PreparedStatement kept = idle.remove(sql);
        PreparedStatement statement = kept != null ? kept : super.create(connection, sql, context);
        inUse.put(statement, sql);
        return statement;
    }

    /** Jdbi passes the text from before it was rendered, which is not the text that it will ask for again. */
    @Override
    public void close(Connection connection, String template, Statement statement) throws SQLException {
        String sql = inUse.remove(statement);
        if (statement instanceof PreparedStatement prepared && idle.size() < MAX_KEPT && !idle.containsKey(sql)) {
            prepared.clearParameters();
            idle.put(sql, prepared);
        } else {
            super.close(connection, template, statement);
        }
    }
}
