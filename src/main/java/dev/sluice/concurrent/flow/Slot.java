package dev.sluice.concurrent.flow;

import java.util.concurrent.atomic.AtomicBoolean;

/** The permit for one piece of work. Close it when that work has really stopped; closing again does nothing. */
public final class Slot implements AutoCloseable {
    private final Lane lane;
    // Held here, since the lane and the gate lie in cache lines that whoever takes slots keeps writing to.
    private final Tally ofLane;
    private final Tally ofGate;
    private final AtomicBoolean closed = new AtomicBoolean();

    Slot(Lane lane) {
        this.lane = lane;
        this.ofLane = lane.slots;
        this.ofGate = lane.gate.slots;
    }

    @Override
    public void close() {
        if (!closed.compareAndSet(false, true)) {
            return;
        }
        if (ofGate.waiters() > 0) {
            lane.gate.release(lane);
            return;
        }
        ofLane.giveBack();
        ofGate.giveBack();
        // Someone may have begun to wait just before that.
        if (ofGate.waiters() > 0) {
            lane.gate.released(lane);
        }
    }
}
