/**
 * Tells a file's own failure from an outage that looks like one. A 502, a 403 or a missing source says nothing of whose
 * fault it is, so the answer comes from what happens to other files: {@link dev.sluice.engine.outage.Outages} reviews
 * each attempt, and a {@link dev.sluice.engine.outage.CircuitBreaker} holds the files of a remote or a source meanwhile.
 */
@NullMarked
package dev.sluice.engine.outage;

import org.jspecify.annotations.NullMarked;
