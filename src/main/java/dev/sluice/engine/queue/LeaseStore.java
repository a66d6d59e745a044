package dev.sluice.engine.queue;

import dev.sluice.engine.queue.model.Activity;
import dev.sluice.engine.queue.model.Lease;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The nodes that work on the queue, and their shares of each limit. Leases run on the database's clock. When one ends,
 * its claims, scans, messages and shares are free for others.
 */
public interface LeaseStore {
    /** Takes a lease. In a database that is not shared it never expires, and it ends every earlier one. */
    Lease join(Duration length);

    /**
     * Extends a lease, publishes what the node is doing, and settles its shares.
     *
     * @return for each demand's scope, the slots that the node may use from now on; empty if the lease has ended
     */
    Optional<Map<Scope, Grant>> renew(Lease lease, Duration length, List<Demand> demands, Activity activity);

    /** Ends a lease. The caller guarantees that none of its requests is open. */
    void leave(Lease lease);

    void reap();

    /**
     * Makes sure that no node of a release which knows only copies from folders is at work, or ever will be again. It is
     * rejected while there is one.
     */
    void excludeOlderNodes();

    /** What the nodes other than this one last published. */
    List<Activity> others();

    /**
     * The slots of a limit that a node may use, and those that all others hold.
     *
     * @param owed whether more are due to it, which another node has yet to give up
     */
    record Grant(int slots, int slotsOfOthers, boolean owed) {
        /** Of a limit in which the node has no interest. */
        public static final Grant NONE = new Grant(0, 0, false);
    }

    sealed interface Scope {}

    record OfRemote(String name) implements Scope {}

    record OfJob(String id) implements Scope {}

    /**
     * One node's interest in a limit. A scope that it leaves out is one in which it holds and wants nothing.
     *
     * @param held the most slots that it can be using until it hears the answer
     */
    record Demand(Scope scope, int limit, int wanted, int held) {}
}
