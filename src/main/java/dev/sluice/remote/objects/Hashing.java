package dev.sluice.remote.objects;

import dev.sluice.concurrent.flow.Gate;
import dev.sluice.concurrent.flow.Lane;
import dev.sluice.concurrent.flow.Slot;

/**
 * A store wants a body's digest before the body, so a large one is read twice. The first passes take turns at the cores: if
 * all ran at once, they would all end late, with the network idle until then.
 */
final class Hashing {
    private static final Lane CORES = new Gate(Math.max(2, Runtime.getRuntime().availableProcessors())).lane();

    private Hashing() {}

    /** Parks until it is the caller's turn to hash. It must hold no slot, and make no request meanwhile. */
    static Slot takeCore() throws InterruptedException {
        return CORES.take();
    }
}
