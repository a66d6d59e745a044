package dev.sluice.concurrent.flow;

import java.util.concurrent.atomic.AtomicBoolean;

/** The permit for one piece of work. Close it when that work has really stopped; closing again does nothing. */
public final class Slot implements AutoCloseable {
    private final Lane lane;
    private final AtomicBoolean closed = new AtomicBoolean();

    Slot(Lane lane) {
        this.lane = lane;
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            lane.gate.release(lane);
        }
    }
}
