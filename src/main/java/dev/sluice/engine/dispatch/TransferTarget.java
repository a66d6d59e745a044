package dev.sluice.engine.dispatch;

import dev.sluice.concurrent.flow.Gate;
import dev.sluice.engine.outage.Outages;
import dev.sluice.engine.outage.SourceBreakers;
import dev.sluice.remote.Remote;
import dev.sluice.remote.settings.Place;

/**
 * A remote, with the gates that bound its open transfers. More transfers are open than requests, so that the next files
 * are already read and hashed when a slot comes free, and so that every busy job has a request waiting for its turn.
 * Large files have a gate of their own, since they keep their places for long.
 *
 * @param shared whether other nodes may send to it too
 */
public record TransferTarget(
        Remote remote,
        Place place,
        boolean shared,
        Outages outages,
        Gate transfers,
        Gate largeTransfers,
        TransferCounters counters) {
    private static final int MIN_TRANSFERS = 256;

    public TransferTarget(Remote remote, Place place, boolean shared, SourceBreakers sources) {
        this(
                remote,
                place,
                shared,
                new Outages(remote.throttle(), remote.settings().limits(), sources),
                new Gate(0),
                new Gate(0),
                new TransferCounters());
        resize();
    }

    public void resize() {
        transfers.setLimit(Math.max(MIN_TRANSFERS, 4 * maxParallel()));
        largeTransfers.setLimit(4 * maxParallel());
    }

    int maxParallel() {
        return remote.throttle().maxParallel();
    }
}
