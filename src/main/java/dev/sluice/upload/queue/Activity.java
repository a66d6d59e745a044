package dev.sluice.upload.queue;

import java.util.List;
import java.util.Map;

/**
 * What one node is doing.
 *
 * @param requests the number open, by the remote's name
 */
public record Activity(List<Sending> files, Map<String, Integer> requests) {
    /** That of a node that does nothing. */
    public static final Activity NONE = new Activity(List.of(), Map.of());

    /** An active file, and how much of it is sent. */
    public record Sending(String job, String key, long bytes) {}
}
