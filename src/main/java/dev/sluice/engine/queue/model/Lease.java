package dev.sluice.engine.queue.model;

/** One node's right to work on the queue. Once ended it never comes back: the node takes a new one. */
public record Lease(long id) {}
