package dev.sluice.upload.dispatch;

import dev.sluice.remote.Place;

import dev.sluice.concurrent.flow.Gate;
import dev.sluice.remote.Remote;

/**
 * A remote, with the gate that bounds its open transfers. More transfers are open than requests, so that the next files
 * are already read and hashed when a slot comes free, and so that every busy job has a request waiting for its turn.
 */
record Outlet(Remote remote, Place place, Gate transfers, Totals totals) {
    private static final int FEWEST_TRANSFERS = 256;

    Outlet(Remote remote, Place place) {
        this(remote, place, new Gate(0), new Totals());
        resize();
    }

    /** Follows a change of the remote's limit. */
    void resize() {
        transfers.setLimit(Math.max(FEWEST_TRANSFERS, 4 * maxParallel()));
    }

    int maxParallel() {
        return remote.throttle().status().maxParallel();
    }
}
