package dev.sluice.engine.view;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of a long list.
 *
 * @param next the cursor for the following page, or null after the last
 */
public record Listing<T>(List<T> items, @Nullable String next) {
    public static final int MAX_LIMIT = 1000;
}
