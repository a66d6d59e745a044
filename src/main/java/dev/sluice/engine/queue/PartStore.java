package dev.sluice.engine.queue;

import dev.sluice.engine.queue.model.Claim;
import dev.sluice.engine.queue.model.Lease;
import dev.sluice.remote.capability.Checkpoint;

/** The progress of transfers in parts. */
public interface PartStore {
    /** A claimed file's checkpoint. Its methods throw {@link ClaimLost} once the claim has ended. */
    Checkpoint checkpoint(Lease lease, Claim claim);

    /** The file is no longer this node's to send. */
    final class ClaimLost extends RuntimeException {

        public ClaimLost() {
            super("The claim has ended");
        }
    }
}
