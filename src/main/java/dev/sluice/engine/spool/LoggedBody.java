package dev.sluice.engine.spool;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a small body is in a {@link BodyLog}. Its name in the store spells all of this, so finding it takes no index.
 *
 * @param number its place among the log's bodies, from 0
 * @param record the position in the log of its header, which its bytes follow
 * @param arrived milliseconds since the epoch
 */
record LoggedBody(
        String log,
        int number,
        int record,
        int size,
        long arrived,
        @Nullable String caller) {
    private static final Pattern NAME =
            Pattern.compile("([0-9a-f-]{36})_(\\d{1,9})_(\\d{1,9})_(\\d{1,9})_(\\d{1,18})(?:@([^/]+))?");

    /** Empty for the name of a body that has always had a file of its own. */
    static Optional<LoggedBody> parse(String name) {
        Matcher parts = NAME.matcher(name);
        return parts.matches()
                ? Optional.of(new LoggedBody(
                        parts.group(1),
                        Integer.parseInt(parts.group(2)),
                        Integer.parseInt(parts.group(3)),
                        Integer.parseInt(parts.group(4)),
                        Long.parseLong(parts.group(5)),
                        parts.group(6)))
                : Optional.empty();
    }

    String name() {
        return SpoolUsage.bodyName(log + "_" + number + "_" + record + "_" + size + "_" + arrived, caller);
    }
}
