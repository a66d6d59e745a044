package dev.sluice.app.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.remote.settings.RemoteSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsDocsTest {
    private static final Pattern SAMPLE = Pattern.compile("```yaml\n(.*?)```", Pattern.DOTALL);
    private static final Map<String, String> VARIABLES = Stream.of(
                    "TOKEN",
                    "PARTNER_TOKEN",
                    "PARTNER_SECRET",
                    "DAV_PASSWORD",
                    "BANK_PASSWORD",
                    "S3_KEY",
                    "S3_SECRET",
                    "R2_ACCOUNT_ID",
                    "AZURE_KEY",
                    "OPERATOR_TOKEN",
                    "BILLING_TOKEN")
            .collect(Collectors.toMap(
                    name -> name, name -> "key" + Integer.toHexString(name.hashCode() | 1 << 31) + "0"));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "docs/settings.md",
                "docs/remotes.md",
                "docs/s3.md",
                "docs/partners.md",
                "docs/providers.md",
                "docs/azure.md",
                "docs/sftp.md",
                "docs/teams.md",
                "docs/schedules.md"
            })
    void eachSampleIsASettingsFileAsItIsWritten(Path page, @TempDir Path folder) throws IOException {
        List<String> samples = SAMPLE.matcher(Files.readString(page))
                .results()
                .map(it -> it.group(1))
                .toList();

        assertThat(samples).isNotEmpty().allSatisfy(sample -> {
            Path file = Files.writeString(folder.resolve("sluice.yaml"), sample);
            assertThat(SettingsFile.load(Optional.of(file), Map.of(), VARIABLES).remotes())
                    .extracting(RemoteSettings::name)
                    .allMatch(name -> sample.contains(name + ":"));
        });
    }
}
