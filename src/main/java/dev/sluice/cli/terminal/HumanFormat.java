package dev.sluice.cli.terminal;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Counts, sizes and times, written for people. */
public final class HumanFormat {
    private static final List<String> UNITS = List.of("KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

    private HumanFormat() {}

    public static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    public static String files(long count) {
        return count(count) + (count == 1 ? " file" : " files");
    }

    public static String size(long bytes) {
        int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10;
        return power == 0
                ? bytes + " B"
                : String.format(Locale.ROOT, "%.1f %s", bytes / Math.pow(1024, power), UNITS.get(power - 1));
    }

    public static String time(Duration time) {
        if (time.toDays() > 0) {
            return time.toDays() + "d " + time.toHoursPart() + "h";
        }
        if (time.toHours() > 0) {
            return time.toHours() + "h " + time.toMinutesPart() + "m";
        }
        if (time.toMinutes() > 0) {
            return time.toMinutes() + "m " + time.toSecondsPart() + "s";
        }
        return time.toSeconds() + (time.toSeconds() < 10 ? "." + time.toMillisPart() / 100 : "") + "s";
    }
}
