package dev.sluice.app.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.pages.site.PageSettings;
import dev.sluice.remote.http.HttpSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PageSettingsTest {
    @TempDir
    Path folder;

    @Test
    void theSettingsOfPagesAreRead() throws IOException {
        Settings settings = load("""
                {pages: {cache-size: 5M, locale: de_CH, zone: Europe/Zurich, sandbox: false},
                  remotes: {shop: {type: http, url: "http://127.0.0.1:1", pass-headers: [Cookie, X-Request-Id]}}}""");

        assertThat(settings.pages())
                .extracting(PageSettings::cacheSize, PageSettings::locale, PageSettings::zone, PageSettings::sandbox)
                .containsExactly(
                        5L << 20, Locale.of("de", "CH"), Optional.of(ZoneId.of("Europe/Zurich")), Optional.of(false));
        assertThat(((HttpSettings) settings.remotes().getFirst()).passHeaders())
                .containsExactlyInAnyOrder("cookie", "x-request-id");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            pass-headers: [Host]                                    | {}               | Host cannot be passed
            pass-headers: [If-None-Match]                           | {}               | If-None-Match cannot be passed
            pass-headers: ['X-*']                                   | {}               | the whole names of headers
            pass-headers: [Authorization], username: a, password: b | {}               | a login of its own
            max-parallel: 1                                         | {locale: german} | 'german' is not a locale
            max-parallel: 1                                         | {zone: Berlin}   | 'Berlin' is not a time zone
            """)
    void aBadOneIsNamed(String remote, String pages, String cause) {
        assertThatThrownBy(() -> load("{pages: %s, remotes: {shop: {type: http, url: 'http://127.0.0.1:1', %s}}}"
                        .formatted(pages, remote)))
                .hasMessageContaining(cause);
    }

    private Settings load(String yaml) throws IOException {
        return SettingsFile.load(
                Optional.of(Files.writeString(folder.resolve("sluice.yaml"), "sluice: " + yaml)), Map.of(), Map.of());
    }
}
