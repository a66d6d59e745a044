package dev.sluice.engine.queue.model;

import java.util.List;
import java.util.Map;

/**
 * What one node is doing.
 *
 * @param requests the number open, by the remote's name
 */
public record Activity(List<Sending> files, Map<String, Integer> requests) {

    /** An active file, and how much of it is sent. */
    public record Sending(String job, String key, long bytes) {}
}
