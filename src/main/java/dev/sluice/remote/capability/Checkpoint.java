package dev.sluice.remote.capability;

import java.util.List;
import java.util.Optional;

/**
 * The durable progress of one file that is sent in parts. Each write has committed when it returns. A call may park its
 * fiber, and throws an unchecked exception, which must end the transfer, if the store is away or the claim is lost.
 * Whoever keeps the checkpoint aborts its upload when the file fails or is cancelled.
 */
public interface Checkpoint {
    /** What an earlier try left, if anything. */
    Optional<Saved> load();

    /** Records a new upload before its first part. An earlier one is forgotten, and queued to be aborted. */
    void begin(Plan plan);

    /** Records a part that the remote has acknowledged. */
    void add(Part part);

    /**
     * How a file is cut.
     *
     * @param version the source's {@link Source#version()}; parts of any other version are worthless
     * @param crc32c whether the store has been told that each part comes with a CRC-32C, in place of an MD5
     */
    record Plan(String uploadId, long partSize, String version, boolean crc32c) {
        public Plan(String uploadId, long partSize, String version) {
            this(uploadId, partSize, version, false);
        }
    }

    /** A stored part, numbered from 1. */
    record Part(int number, String etag) {}

    /** A plan and the parts that are there. */
    record Saved(Plan plan, List<Part> parts) {}
}
