package dev.sluice.concurrent.flow;

import static dev.sluice.concurrent.Interleavings.check;
import static dev.sluice.concurrent.Interleavings.explore;
import static dev.sluice.concurrent.Interleavings.race;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class GateInterleavingTest {
    @Test
    void twoThatAskAtOnceDoNotBothGetTheLastSlot() {
        explore(() -> {
            var gate = new Gate(1);
            Lane one = gate.lane();
            Lane other = gate.lane();
            var granted = new AtomicInteger();

            race(() -> hold(one, granted), () -> hold(other, granted));

            check(granted.get() == 1 && gate.active() == 1 && gate.waiting() == 1, "one has it and one waits");
        });
    }

    @Test
    void aSlotThatIsFreedWhileOthersAskReachesThemAll() {
        explore(() -> {
            var gate = new Gate(1);
            Lane lane = gate.lane();
            Slot held = lane.acquire().join();
            var granted = new AtomicInteger();

            race(held::close, () -> {
                use(lane, granted);
                use(gate.lane("other"), granted);
            });

            check(granted.get() == 2, "both were served");
            checkIdle(gate);
        });
    }

    @Test
    void slotsThatAreFreedAtOnceAreAllHandedOn() {
        explore(() -> {
            var gate = new Gate(2);
            Lane lane = gate.lane();
            Slot first = lane.acquire().join();
            Slot second = lane.acquire().join();
            var granted = new AtomicInteger();
            hold(lane, granted);
            hold(lane, granted);
            hold(lane, granted);

            race(first::close, second::close);

            check(granted.get() == 2 && gate.active() == 2 && gate.waiting() == 1, "the pool is full again");
        });
    }

    @Test
    void aRequestThatIsCancelledAsItIsGrantedLeaksNoSlot() {
        explore(() -> {
            var gate = new Gate(1);
            Lane lane = gate.lane();
            Slot held = lane.acquire().join();
            CompletableFuture<Slot> asked = lane.acquire();
            var granted = new AtomicInteger();
            use(lane, granted);

            race(held::close, () -> {
                if (!asked.cancel(false)) {
                    asked.join().close();
                }
            });

            check(granted.get() == 1, "the next was served");
            checkIdle(gate);
        });
    }

    @Test
    void limitsThatAreRaisedWhileOneAsksLetItIn() {
        explore(() -> {
            var gate = new Gate(0);
            Lane lane = gate.lane();
            lane.setLimit(0);
            var granted = new AtomicInteger();

            race(() -> gate.setLimit(1), () -> lane.setLimit(1), () -> use(lane, granted));

            check(granted.get() == 1, "it was served");
            checkIdle(gate);
        });
    }

    @Test
    void aSlotThatTwoCloseIsFreedOnce() {
        explore(() -> {
            var gate = new Gate(1);
            Slot held = gate.lane().acquire().join();

            race(held::close, held::close);

            checkIdle(gate);
        });
    }

    private static void hold(Lane lane, AtomicInteger granted) {
        var _ = lane.acquire().thenRun(granted::incrementAndGet);
    }

    private static void use(Lane lane, AtomicInteger granted) {
        var _ = lane.acquire().thenAccept(slot -> {
            granted.incrementAndGet();
            slot.close();
        });
    }

    private static void checkIdle(Gate gate) {
        check(gate.active() == 0 && gate.waiting() == 0, "no slot is out, and nobody waits");
    }
}
