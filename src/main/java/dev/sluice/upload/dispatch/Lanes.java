package dev.sluice.upload.dispatch;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.upload.queue.Steering;
import java.util.List;

/** A job's lanes at the gates of its outlet, kept in line with how the job is steered. Safe from any thread. */
final class Lanes {
    private static final long LARGE_FILE = 8 << 20;

    private final Outlet outlet;
    private final Lane requests;
    private final Lane admission;
    private final Lane largeAdmission;

    // Guarded by this. Until the store has said how the job is steered, its lanes have no files.
    private Steering steering = new Steering("", -1, Steering.Mode.RUN, null, 1);
    private int share;
    private boolean closed;

    /** With {@code shared}, a job that has a limit gets no slot until this node is given a share of it. */
    Lanes(Outlet outlet, boolean shared) {
        this.outlet = outlet;
        this.requests = outlet.remote().throttle().gate().lane();
        this.admission = outlet.transfers().lane();
        this.largeAdmission = outlet.largeTransfers().lane();
        this.share = shared ? 0 : Lane.UNLIMITED;
        apply();
    }

    Lane requests() {
        return requests;
    }

    /** Where a file of this size waits to be admitted. */
    Lane admission(long size) {
        return size > LARGE_FILE ? largeAdmission : admission;
    }

    synchronized Steering steering() {
        return steering;
    }

    synchronized Steering.Mode mode() {
        return closed && steering.mode() == Steering.Mode.RUN ? Steering.Mode.PAUSE : steering.mode();
    }

    synchronized void steer(Steering news) {
        if (news.version() > steering.version()) {
            steering = news;
            apply();
        }
    }

    synchronized int share() {
        return share;
    }

    synchronized void setShare(int share) {
        this.share = share;
        apply();
    }

    /** Pauses for good. */
    synchronized void close() {
        closed = true;
        apply();
    }

    /** The most requests that the job may have open on this node. */
    synchronized int limit() {
        Integer maxParallel = steering.maxParallel();
        return mode() != Steering.Mode.RUN ? 0 : maxParallel == null ? Lane.UNLIMITED : Math.min(maxParallel, share);
    }

    synchronized void apply() {
        int limit = limit();
        requests.setWeight(steering.weight());
        requests.setLimit(limit);
        for (Lane lane : List.of(admission, largeAdmission)) {
            lane.setWeight(steering.weight());
            lane.setLimit(2 * Math.min(limit, outlet.maxParallel()));
        }
    }
}
