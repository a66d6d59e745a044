package dev.sluice.web.pages;

import dev.sluice.app.Application;
import dev.sluice.app.settings.Settings;
import dev.sluice.app.settings.SettingsException;
import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Rejection;
import dev.sluice.pages.site.PageSettings;
import dev.sluice.pages.site.Site;
import dev.sluice.pages.site.SiteException;
import dev.sluice.pages.site.template.Formats;
import dev.sluice.remote.Remote;
import dev.sluice.remote.http.HttpSettings;
import dev.sluice.remote.settings.RemoteSettings;
import io.quarkus.runtime.LaunchMode;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The pages folder that the settings name. It is read at start-up, and again for each request if edits are to show. */
@Startup
@Singleton
public class PageFiles {
    private final Settings settings;
    private final Application application;
    private final Site atStart;
    private final boolean reload;

    PageFiles(Settings settings, Application application) {
        this.application = application;
        this.settings = settings;
        atStart = read(settings);
        reload = settings.pages().reload() || LaunchMode.current() == LaunchMode.DEVELOPMENT;
    }

    /**
     * Reads and checks the folder. It needs no running service.
     *
     * @throws SettingsException with the file and the cause
     */
    public static Site read(Settings settings) {
        return read(settings, settings.remotes().stream());
    }

    private static Site read(Settings settings, Stream<RemoteSettings> all) {
        Map<String, Set<String>> remotes = all.filter(HttpSettings.class::isInstance)
                .map(HttpSettings.class::cast)
                .collect(Collectors.toMap(HttpSettings::name, HttpSettings::passHeaders));
        PageSettings pages = settings.pages();
        try {
            return Site.read(pages.dir(), remotes, new Formats(pages.locale(), pages.zone()));
        } catch (SiteException e) {
            throw new SettingsException(String.valueOf(e.getMessage()));
        }
    }

    /** May read the disk, so never call it on an event loop. */
    Site site() {
        try {
            return reload
                    ? read(settings, application.remotes().values().stream().map(Remote::settings))
                    : atStart;
        } catch (SettingsException badEdit) {
            throw new Rejection(Code.INTERNAL_ERROR, String.valueOf(badEdit.getMessage()), badEdit);
        }
    }
}
