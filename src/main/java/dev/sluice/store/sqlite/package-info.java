/** The database of a single node, whose one writer commits in groups. */
@NullMarked
package dev.sluice.store.sqlite;

import org.jspecify.annotations.NullMarked;
