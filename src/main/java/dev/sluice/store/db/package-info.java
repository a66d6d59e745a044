/** Databases and transactions, as both SQLite and PostgreSQL offer them. */
@NullMarked
package dev.sluice.store.db;

import org.jspecify.annotations.NullMarked;
