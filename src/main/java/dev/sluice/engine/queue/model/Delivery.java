package dev.sluice.engine.queue.model;

/** The version of a file that a remote acknowledged. The time is its source's, in nanoseconds since the epoch. */
public record Delivery(long size, long modified, String sha256) {}
