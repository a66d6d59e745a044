package dev.sluice.upload.dispatch;

import dev.sluice.remote.Failure;
import dev.sluice.remote.Remote;
import dev.sluice.upload.queue.Change;
import dev.sluice.upload.queue.RemoteStore;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps the throttles and the store in agreement on what all nodes must respect: overridden limits, and holds. */
final class RemoteNews {
    private final Equipment equipment;
    private final RemoteStore store;
    private final Runnable resized;
    private final Map<String, Hold> untold = new ConcurrentHashMap<>();
    private final Loop loop = new Loop("remotes", this::step);

    private record Hold(Deadline until, String reason) {}

    RemoteNews(Equipment equipment, Runnable resized) {
        this.equipment = equipment;
        this.store = equipment.store().remotes();
        this.resized = resized;
        equipment.store().listen(change -> {
            if (change instanceof Change.RemoteChanged || change instanceof Change.Missed) {
                loop.wake();
            }
        });
        if (equipment.store().shared()) {
            equipment
                    .remotes()
                    .forEach((name, remote) -> remote.throttle().onHold((time, why) -> {
                        untold.put(name, new Hold(Deadline.in(time), why.reason()));
                        loop.wake();
                    }));
        }
    }

    Loop loop() {
        return loop;
    }

    /** One caller at a time, so that an older reading is never applied after a newer. */
    synchronized void read() {
        for (RemoteStore.Known known : store.all()) {
            Remote remote = equipment.remotes().get(known.name());
            if (remote != null) {
                int configured = remote.settings().limits().maxParallel();
                remote.throttle().setMaxParallel(Objects.requireNonNullElse(known.maxParallel(), configured));
                if (known.heldFor().isPositive()) {
                    remote.throttle().hold(known.heldFor(), new Failure.Busy(known.holdReason()));
                }
            }
        }
        resized.run();
    }

    private Duration step() {
        untold.forEach((name, hold) -> {
            store.hold(name, hold.until.left(), hold.reason);
            untold.remove(name, hold);
        });
        read();
        return Loop.UNTIL_WOKEN;
    }
}
