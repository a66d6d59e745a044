package dev.sluice.engine.queue.model;

/**
 * A caller's promise that two requests with one key are the same request.
 *
 * @param fingerprint stands for the request's content, to catch a key that is used for another
 */
public record Idempotency(String key, String fingerprint) {}
