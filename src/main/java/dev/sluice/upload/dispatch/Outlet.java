package dev.sluice.upload.dispatch;

import dev.sluice.concurrent.flow.Gate;
import dev.sluice.remote.Place;
import dev.sluice.remote.Remote;
import dev.sluice.upload.outage.Outages;
import dev.sluice.upload.outage.SourceBreakers;

/**
 * A remote, with the gates that bound its open transfers. More transfers are open than requests, so that the next files
 * are already read and hashed when a slot comes free, and so that every busy job has a request waiting for its turn.
 * Large files have a gate of their own, since they keep their places for long.
 */
record Outlet(Remote remote, Place place, Outages outages, Gate transfers, Gate largeTransfers, Totals totals) {
    private static final int FEWEST_TRANSFERS = 256;

    Outlet(Remote remote, Place place, SourceBreakers sources) {
        this(
                remote,
                place,
                new Outages(remote.throttle(), remote.settings().limits(), sources),
                new Gate(0),
                new Gate(0),
                new Totals());
        resize();
    }

    /** Follows a change of the remote's limit. */
    void resize() {
        transfers.setLimit(Math.max(FEWEST_TRANSFERS, 4 * maxParallel()));
        largeTransfers.setLimit(4 * maxParallel());
    }

    int maxParallel() {
        return remote.throttle().maxParallel();
    }
}
