package dev.sluice.remote.settings;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads sizes and durations as Quarkus writes them, for settings and flags alike. */
public final class Units {
    private static final Pattern SIZE = Pattern.compile("(\\d+(?:\\.\\d+)?) ?(?:([kmgtp])(?:i?b|i)?|b)?");
    private static final Pattern DURATION = Pattern.compile("(\\d+(?:\\.\\d+)?) ?(ms|s|m|h|d|)");

    private Units() {}

    /**
     * Bytes, from a text such as {@code 512}, {@code 20M} or {@code 1.5GiB}. Every unit is a power of 1,024.
     *
     * @throws IllegalArgumentException if it is no size
     */
    public static long size(String text) {
        Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
        // A fraction of a byte is more likely a thousands separator.
        if (!size.matches() || (size.group(2) == null && size.group(1).contains("."))) {
            throw new IllegalArgumentException("'" + text + "' is not a size such as 512K, 20M or 2G");
        }
        int power = size.group(2) == null ? 0 : "kmgtp".indexOf(size.group(2)) + 1;
        return times(size.group(1), 1L << (10 * power), text);
    }

    /**
     * A duration, from a text such as {@code 500ms}, {@code 30s}, {@code 7d} or {@code PT1H30M}. A bare number is seconds.
     *
     * @throws IllegalArgumentException if it is no duration
     */
    public static Duration duration(String text) {
        String lower = text.strip().toLowerCase(Locale.ROOT);
        Matcher duration = DURATION.matcher(lower);
        if (duration.matches()) {
            Duration unit = switch (duration.group(2)) {
                case "ms" -> Duration.ofMillis(1);
                case "m" -> Duration.ofMinutes(1);
                case "h" -> Duration.ofHours(1);
                case "d" -> Duration.ofDays(1);
                default -> Duration.ofSeconds(1);
            };
            return Duration.ofNanos(times(duration.group(1), unit.toNanos(), text));
        }
        try {
            Duration parsed = Duration.parse(lower.startsWith("p") ? lower : "pt" + lower);
            if (parsed.toNanos() >= 0) {
                return parsed;
            }
        } catch (DateTimeParseException | ArithmeticException _) {
            // Refused below, in words that say what to write.
        }
        throw new IllegalArgumentException("'" + text + "' is not a duration such as 500ms, 30s, 5m, 2h or 7d");
    }

    private static long times(String number, long unit, String text) {
        var product = new BigDecimal(number).multiply(BigDecimal.valueOf(unit)).toBigInteger();
        if (product.bitLength() >= Long.SIZE) {
            throw new IllegalArgumentException("'" + text + "' is too large");
        }
        return product.longValue();
    }
}
