package dev.sluice.app.settings;

import dev.sluice.engine.caller.Credential;
import dev.sluice.pages.site.PageSettings;
import dev.sluice.remote.file.FileSettings;
import dev.sluice.remote.settings.Proxies;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.remote.settings.RemoteSettings;
import dev.sluice.remote.settings.Secret;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;

/** The one way to read settings, for every command. docs/settings.md lists them. */
public final class SettingsFile {
    private static final Path USUAL_FILE = Path.of("sluice.yaml");

    private SettingsFile() {}

    /** As the other, for the built-in types of remote and with the warnings going to the log. */
    public static Settings load(Optional<Path> config, Map<String, String> flags, Map<String, String> env) {
        return load(config, flags, env, Logger.getLogger(SettingsFile.class)::warn, RemoteTypes.BUILT_IN);
    }

    /**
     * Reads and checks the settings. Flags beat the environment, which beats the file.
     *
     * @param config empty for sluice.yaml in the working folder, if there is one
     * @param flags by their full keys, such as {@code sluice.port}
     * @param warnings told, in one line each and without secrets, of what works but may not be meant
     * @throws SettingsException with all that is wrong
     */
    public static Settings load(
            Optional<Path> config,
            Map<String, String> flags,
            Map<String, String> env,
            Consumer<String> warnings,
            RemoteTypes types) {
        Optional<Path> file =
                config.or(() -> Optional.of(USUAL_FILE).filter(it -> Files.exists(it, LinkOption.NOFOLLOW_LINKS)));
        var all = new SettingsValues(file, flags, env, warnings);
        var values = new Section(all, "");
        Path dataDir = values.path("sluice.data-dir").orElseGet(() -> all.besideFile("sluice-data"));
        var _ = Proxies.read(values.service());
        List<RemoteSettings> named = new RemotesReader(types).readAll(all);
        List<RemoteSettings> remotes = named.isEmpty()
                ? List.of(new FileSettings("local", dataDir.resolve("local"), true, RemoteLimits.DEFAULT))
                : named;
        List<Credential> credentials = CallersReader.read(
                all, remotes.stream().map(RemoteSettings::name).collect(Collectors.toSet()));
        var settings = new Settings(
                values.text("sluice.host").orElse("127.0.0.1"),
                values.integer("sluice.port", 0, 65_535).orElse(8080),
                credentials.stream()
                        .filter(it -> it.caller().isOperator())
                        .map(Credential::token)
                        .findFirst(),
                dataDir,
                database(values),
                PageSettings.read(values, all.besideFile("pages")),
                values.bool("sluice.lab.enabled").orElse(true),
                limits(values),
                values.duration("sluice.keep-finished").orElse(Duration.ofDays(30)),
                remotes,
                credentials,
                TlsIdentity.read(values),
                new SchedulesReader(all, remotes).readAll(),
                new SettingsSource(
                        again -> load(file, flags, env, again, types),
                        remotes.stream()
                                .collect(Collectors.toMap(
                                        RemoteSettings::name,
                                        remote ->
                                                all.fingerprint("sluice.remotes." + remote.name(), "sluice.proxy")))));
        all.rejectUnknown();
        if (all.mistakes().isEmpty()) {
            all.warnOfUnknownVariables();
        }
        if (credentials.isEmpty()
                && !all.mistakes().concern("sluice.callers")
                && !all.mistakes().concern("sluice.token")
                && !isLoopback(settings.host())) {
            values.reject(
                    "sluice.host",
                    settings.host()
                            + " is not a loopback address, so it needs a token: set sluice.token or SLUICE_TOKEN");
        }
        all.mistakes().throwIfAny();
        return settings;
    }

    /** The setting {@code sluice.proxy} as it is written, for a remote that is given as a URL. */
    public static Optional<String> proxy(Path config, Map<String, String> env) {
        var all = new SettingsValues(Optional.of(config), Map.of(), env, _ -> {});
        Optional<String> proxy = new Section(all, "sluice").text("proxy");
        all.mistakes().throwIfAny();
        return proxy;
    }

    private static Optional<Settings.Database> database(Section values) {
        Optional<String> url = values.text("sluice.database.url");
        Optional<String> username = values.text("sluice.database.username");
        Optional<Secret> password = values.secret("sluice.database.password");
        if (url.isEmpty() && (username.isPresent() || password.isPresent())) {
            var _ = values.missing("sluice.database.url", "give it, or leave the whole section out for SQLite");
        }
        if (url.isPresent() && !url.get().startsWith("jdbc:postgresql:")) {
            values.reject("sluice.database.url", "must look like jdbc:postgresql://host:5432/database");
        }
        return url.map(it -> new Settings.Database(new Secret(it), username, password));
    }

    private static Settings.Limits limits(Section values) {
        Settings.Limits usual = Settings.Limits.DEFAULT;
        return new Settings.Limits(
                values.size("sluice.limits.max-body-size", 1, Long.MAX_VALUE, "more than 0")
                        .orElse(usual.maxBodySize()),
                values.size("sluice.limits.max-spool-size", 1, Long.MAX_VALUE, "more than 0")
                        .orElse(usual.maxSpoolSize()),
                values.size("sluice.limits.max-json-size", 1, 1L << 30, "from 1 to 1G")
                        .orElse(usual.maxJsonSize()),
                values.integer("sluice.limits.max-files-per-request", 1, Integer.MAX_VALUE)
                        .orElse(usual.maxFilesPerRequest()));
    }

    /** Asks no name server: a name that points at loopback today may not tomorrow. */
    private static boolean isLoopback(String host) {
        try {
            return host.equalsIgnoreCase("localhost")
                    || InetAddress.ofLiteral(host).isLoopbackAddress();
        } catch (IllegalArgumentException _) {
            return false;
        }
    }
}
