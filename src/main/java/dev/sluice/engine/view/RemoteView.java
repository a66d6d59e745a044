package dev.sluice.engine.view;

import org.jspecify.annotations.Nullable;

/**
 * A remote as callers see it: no address and no secret.
 *
 * @param state {@code ready}, {@code throttled} or {@code held}
 * @param writable whether jobs may send to it
 */
public record RemoteView(
        String name,
        String type,
        boolean writable,
        int maxParallel,
        int workingLimit,
        int active,
        String state,
        @Nullable String reason) {}
