package dev.sluice.engine.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Rejection;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Pages of a long list. A cursor is the last item's place in the list, encoded so that it is safe in a query. */
public final class Cursors {
    private Cursors() {}

    public static int checkLimit(int limit) {
        if (limit < 1 || limit > Listing.MAX_LIMIT) {
            throw new Rejection(
                    Code.INVALID_REQUEST, "limit must be from 1 to %d, not %d".formatted(Listing.MAX_LIMIT, limit));
        }
        return limit;
    }

    /** The page made of items of which one more than the limit was asked for. */
    public static <T> Listing<T> page(List<T> items, int limit, Function<T, String> place) {
        if (items.size() <= limit) {
            return new Listing<>(items, null);
        }
        byte[] last = place.apply(items.get(limit - 1)).getBytes(UTF_8);
        return new Listing<>(
                items.subList(0, limit), Base64.getUrlEncoder().withoutPadding().encodeToString(last));
    }

    public static Optional<String> place(@Nullable String cursor) {
        if (cursor == null || cursor.isEmpty()) {
            return Optional.empty();
        }
        // A failed file may be listed under a name that is no valid key, so only what no store can hold is refused.
        try {
            String place = new String(Base64.getUrlDecoder().decode(cursor), UTF_8);
            if (place.indexOf(0) >= 0) {
                throw unknown();
            }
            return Optional.of(place);
        } catch (IllegalArgumentException _) {
            throw unknown();
        }
    }

    private static Rejection unknown() {
        return new Rejection(Code.INVALID_REQUEST, "cursor must be the 'next' of an earlier page");
    }
}
