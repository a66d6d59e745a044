/**
 * Fibers, and the bridge on which they wait for asynchronous results.
 */
@NullMarked
package dev.sluice.concurrent.reactor;

import org.jspecify.annotations.NullMarked;
