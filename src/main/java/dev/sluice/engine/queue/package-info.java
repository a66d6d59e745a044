/**
 * What the engine needs from a database, as narrow interfaces that {@code dev.sluice.store} implements.
 *
 * <p>Every method blocks, so none may be called on an event loop. Every write is one transaction, and is durable when
 * it returns. A database that cannot be reached is a {@code Rejection} with the code {@code STORE_UNAVAILABLE}, after
 * which the write may or may not have happened. A write that takes a {@link dev.sluice.engine.queue.model.Lease} changes
 * nothing once that lease has ended.
 */
@NullMarked
package dev.sluice.engine.queue;

import org.jspecify.annotations.NullMarked;
