package dev.sluice.app.settings;

import dev.sluice.engine.caller.Credential;
import dev.sluice.engine.schedule.Schedule;
import dev.sluice.pages.site.PageSettings;
import dev.sluice.remote.settings.RemoteSettings;
import dev.sluice.remote.settings.Secret;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Everything that the operator configured, checked, with defaults filled in and paths made absolute.
 *
 * @param token the operator's
 * @param credentials every token that is taken; empty if the service asks for none
 * @param database empty for SQLite in the data folder
 * @param keepFinished how long a finished job is remembered
 */
public record Settings(
        String host,
        int port,
        Optional<Secret> token,
        Path dataDir,
        Optional<Database> database,
        PageSettings pages,
        boolean labEnabled,
        Limits limits,
        Duration keepFinished,
        List<RemoteSettings> remotes,
        List<Credential> credentials,
        Optional<TlsIdentity> tls,
        List<Schedule> schedules,
        SettingsSource source) {
    /** Those of an engine that runs within a command. */
    public Settings(
            String host,
            int port,
            Optional<Secret> token,
            Path dataDir,
            Optional<Database> database,
            Path pagesDir,
            Duration pagesTimeout,
            boolean pagesReload,
            boolean labEnabled,
            Limits limits,
            Duration keepFinished,
            List<RemoteSettings> remotes) {
        this(
                host,
                port,
                token,
                dataDir,
                database,
                new PageSettings(pagesDir, pagesTimeout, pagesReload),
                labEnabled,
                limits,
                keepFinished,
                remotes,
                List.of(),
                Optional.empty(),
                List.of(),
                SettingsSource.NONE);
    }

    /** The deadline of a page, where the settings state none. */
    public static final Duration DEFAULT_PAGES_TIMEOUT = PageSettings.USUAL_TIMEOUT;

    /** The deadline of a whole page. */
    public Duration pagesTimeout() {
        return pages.timeout();
    }

    /** The keys in which other settings differ from these, and that only a restart takes up. */
    public List<String> needRestart(Settings other) {
        var parts = new LinkedHashMap<String, Function<Settings, Object>>();
        parts.put("host", Settings::host);
        parts.put("port", Settings::port);
        parts.put("tls", settings -> settings.tls.isPresent());
        parts.put("data-dir", Settings::dataDir);
        parts.put("database", Settings::database);
        parts.put("pages", Settings::pages);
        parts.put("lab", Settings::labEnabled);
        parts.put("limits", Settings::limits);
        parts.put("keep-finished", Settings::keepFinished);
        return parts.entrySet().stream()
                .filter(part ->
                        !part.getValue().apply(this).equals(part.getValue().apply(other)))
                .map(part -> "sluice." + part.getKey())
                .toList();
    }

    public record Database(Secret url, Optional<String> username, Optional<Secret> password) {}

    /** What the service accepts from its callers. Sizes are in bytes. */
    public record Limits(long maxBodySize, long maxSpoolSize, long maxJsonSize, int maxFilesPerRequest) {
        /** The limits of a service that states none. */
        public static final Limits DEFAULT = new Limits(64L << 30, 256L << 30, 16L << 20, 100_000);
    }
}
