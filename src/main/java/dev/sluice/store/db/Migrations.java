package dev.sluice.store.db;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.flywaydb.core.api.ResourceProvider;
import org.flywaydb.core.api.resource.LoadableResource;
import org.jspecify.annotations.Nullable;

/** The migrations, as Flyway is given them. They are listed, since a native binary has no class path to scan. */
final class Migrations implements ResourceProvider {
    /** The files in db/migration, in order. */
    static final List<String> NAMES = List.of(
            "V1__queue.sql",
            "V2__tenants_and_superseded_bodies.sql",
            "V3__modes_and_versions.sql",
            "V4__names_webhooks_and_doubts.sql",
            "V5__replies_and_fields.sql",
            "V6__callers.sql",
            "V7__pins_and_schedules.sql",
            "V8__waiting_bodies.sql");

    private static final String FOLDER = "db/migration/";

    /** A migration as it is written, placeholders and all. */
    static String text(String name) {
        try (InputStream file =
                Objects.requireNonNull(Migrations.class.getResourceAsStream("/" + FOLDER + name), name)) {
            return new String(file.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public @Nullable LoadableResource getResource(String name) {
        return NAMES.contains(name) ? new Script(name) : null;
    }

    @Override
    public Collection<LoadableResource> getResources(String prefix, String[] suffixes) {
        return NAMES.stream()
                .filter(name ->
                        name.startsWith(prefix) && Arrays.stream(suffixes).anyMatch(name::endsWith))
                .<LoadableResource>map(Script::new)
                .toList();
    }

    private static final class Script extends LoadableResource {
        private final String name;

        Script(String name) {
            this.name = name;
        }

        @Override
        public Reader read() {
            return new StringReader(text(name));
        }

        @Override
        public String getAbsolutePath() {
            return FOLDER + name;
        }

        @Override
        public String getAbsolutePathOnDisk() {
            return FOLDER + name;
        }

        @Override
        public String getFilename() {
            return name;
        }

        @Override
        public String getRelativePath() {
            return name;
        }
    }
}
