/**
 * Tells a file's own failure from an outage that looks like one. A 502, a 403 or a missing source says nothing of whose
 * fault it is, so the answer comes from what happens to other files: {@link dev.sluice.upload.outage.Outages} reviews
 * each attempt, and a {@link dev.sluice.upload.outage.CircuitBreaker} holds the files of a remote or a source meanwhile.
 */
@NullMarked
package dev.sluice.upload.outage;

import org.jspecify.annotations.NullMarked;
