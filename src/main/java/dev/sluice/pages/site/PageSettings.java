package dev.sluice.pages.site;

import dev.sluice.pages.site.template.Formats;
import dev.sluice.remote.settings.SettingsSection;
import dev.sluice.remote.settings.Units;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Optional;

/**
 * The settings below {@code pages}.
 *
 * @param timeout the deadline of a whole page
 * @param reload whether the folder is read again for each request
 * @param cacheSize the most bytes of upstream answers that are kept
 * @param zone empty if a time is shown at the offset that it came with
 * @param sandbox whether browsers keep a page's scripts apart from the service; empty if they do so behind a token
 */
public record PageSettings(
        Path dir,
        Duration timeout,
        boolean reload,
        long cacheSize,
        Locale locale,
        Optional<ZoneId> zone,
        Optional<Boolean> sandbox) {
    public static final Duration USUAL_TIMEOUT = Duration.ofSeconds(10);

    private static final long USUAL_CACHE_SIZE = 64 << 20;

    /** Requests may take two thirds of the heap, and the engine needs some too. */
    private static final int HEAP_PER_CACHE_BYTE = 16;

    /** With the usual value of each other setting. */
    public PageSettings(Path dir, Duration timeout, boolean reload) {
        this(dir, timeout, reload, usualCacheSize(), Locale.ENGLISH, Optional.empty(), Optional.empty());
    }

    /** Takes the section that holds all of the settings. */
    public static PageSettings read(SettingsSection values, Path usualDir) {
        return new PageSettings(
                values.path("sluice.pages.dir").orElse(usualDir),
                values.duration("sluice.pages.timeout").orElse(USUAL_TIMEOUT),
                values.bool("sluice.pages.reload").orElse(false),
                values.value("sluice.pages.cache-size", Units::size).orElseGet(PageSettings::usualCacheSize),
                values.value("sluice.pages.locale", PageSettings::locale).orElse(Locale.ENGLISH),
                values.value("sluice.pages.zone", Formats::zone),
                values.bool("sluice.pages.sandbox"));
    }

    private static long usualCacheSize() {
        return Math.min(USUAL_CACHE_SIZE, Runtime.getRuntime().maxMemory() / HEAP_PER_CACHE_BYTE);
    }

    private static Locale locale(String text) {
        return Formats.locale(text)
                .orElseThrow(() -> new IllegalArgumentException("'" + text + "' is not a locale such as en-GB or de"));
    }
}
