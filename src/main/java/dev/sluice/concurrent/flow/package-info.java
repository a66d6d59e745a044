/**
 * Limits on how much runs at once: the gate, which hands out slots, and the flow, a pool of tasks behind a gate.
 */
@NullMarked
package dev.sluice.concurrent.flow;

import org.jspecify.annotations.NullMarked;
