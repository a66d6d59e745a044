/**
 * The upload engine's face. {@link dev.sluice.upload.Uploader} starts and stops it; {@link dev.sluice.upload.Jobs},
 * {@link dev.sluice.upload.Intake} and {@link dev.sluice.upload.RemoteControl} are what callers may ask of it.
 *
 * <p>Their methods block, so call them on a fiber or a worker thread, never on an event loop. A request that cannot be
 * carried out throws a {@link dev.sluice.upload.job.Rejection}. When a method returns, what it did is durable.
 */
@NullMarked
package dev.sluice.upload;

import org.jspecify.annotations.NullMarked;
