/**
 * The upload engine's face. {@link dev.sluice.engine.Engine} starts and stops it; {@link dev.sluice.engine.Jobs},
 * {@link dev.sluice.engine.Intake} and {@link dev.sluice.engine.RemoteControl} are what callers may ask of it.
 *
 * <p>Their methods block, so call them on a fiber or a worker thread, never on an event loop. A request that cannot be
 * carried out throws a {@link dev.sluice.engine.job.Rejection}. When a method returns, what it did is durable.
 */
@NullMarked
package dev.sluice.engine;

import org.jspecify.annotations.NullMarked;
