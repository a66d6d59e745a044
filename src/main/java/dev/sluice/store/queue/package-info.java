/** The SQL of jobs, files, claims and the outbox. One set of statements serves both databases. */
@NullMarked
package dev.sluice.store.queue;

import org.jspecify.annotations.NullMarked;
