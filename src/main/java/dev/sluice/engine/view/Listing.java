package dev.sluice.engine.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.engine.job.Rejection;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One page of a long list. A cursor is the last item's place in the list, encoded so that it is safe in a query.
 *
 * @param next the cursor for the following page, or null after the last
 */
public record Listing<T>(List<T> items, @Nullable String next) {
    public static final int MAX_LIMIT = 1000;

    public static int checkLimit(int limit) {
        return Rejection.checkRange("limit", limit, 1, MAX_LIMIT);
    }

    /** The page made of items of which one more than the limit was asked for. */
    public static <T> Listing<T> of(List<T> items, int limit, Function<T, String> place) {
        if (items.size() <= limit) {
            return new Listing<>(items, null);
        }
        byte[] last = place.apply(items.get(limit - 1)).getBytes(UTF_8);
        return new Listing<>(
                items.subList(0, limit), Base64.getUrlEncoder().withoutPadding().encodeToString(last));
    }

    /** The place after which the page of a cursor begins. */
    public static Optional<String> place(@Nullable String cursor) {
        if (cursor == null || cursor.isEmpty()) {
            return Optional.empty();
        }
        // A failed file may be listed under a name that is no valid key, so only what no store can hold is refused.
        try {
            String place = new String(Base64.getUrlDecoder().decode(cursor), UTF_8);
            if (place.indexOf(0) >= 0) {
                throw unknownCursor();
            }
            return Optional.of(place);
        } catch (IllegalArgumentException _) {
            throw unknownCursor();
        }
    }

    private static Rejection unknownCursor() {
        return Rejection.invalid("cursor must be the 'next' of an earlier page");
    }
}
