/**
 * The queue in SQL. SQLite and PostgreSQL run the same statements, with the few words in which they differ filled in
 * by a {@code Dialect}; they differ in how a write gets its transaction and how other nodes hear of it.
 *
 * <p>A write may be run more than once, and beside others in one transaction. So it has no effect outside the
 * database, and it throws a {@code Rejection} only before it has changed anything. Under PostgreSQL, a write that
 * depends on a job's state locks the job's row.
 */
@NullMarked
package dev.sluice.store;

import org.jspecify.annotations.NullMarked;
