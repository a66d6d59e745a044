/** The database that several nodes share, and their notifications through it. */
@NullMarked
package dev.sluice.store.postgres;

import org.jspecify.annotations.NullMarked;
