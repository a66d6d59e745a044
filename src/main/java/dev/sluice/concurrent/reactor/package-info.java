/**
 * Fibers, the bridge on which they wait for asynchronous results, and the reactor on which they take turns.
 */
@NullMarked
package dev.sluice.concurrent.reactor;

import org.jspecify.annotations.NullMarked;
