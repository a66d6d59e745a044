/**
 * The work that goes on by itself: scanning, claiming, sending, recording, notifying and tidying up.
 *
 * <p>A {@link dev.sluice.upload.dispatch.Node} works in shifts, one for each lease. In a shift a feeder for each busy
 * lane claims a small window of files, each file is a transfer on its own fiber, and the recorder writes their outcomes
 * in batches. Everything sleeps until the store tells of a change.
 */
@NullMarked
package dev.sluice.upload.dispatch;

import org.jspecify.annotations.NullMarked;
