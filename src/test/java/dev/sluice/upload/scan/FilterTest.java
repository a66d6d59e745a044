package dev.sluice.upload.scan;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterTest {
    @ParameterizedTest
    @CsvSource({
        "*.tmp, a.tmp, true",
        "*.tmp, deep/er/a.tmp, true",
        "*.tmp, a.tmp/inside, true",
        "*.tmp, a.tmpx, false",
        "/top, top, true",
        "/top, deep/top, false",
        "./top, top, true",
        "a/*.jpg, a/b.jpg, true",
        "a/*.jpg, a/b/c.jpg, false",
        "a/*.jpg, x/a/b.jpg, false",
        "a/**/c, a/c, true",
        "a/**/c, a/b/b/c, true",
        "**/c, c, true",
        "a/**, a/b/c, true",
        "build/, build, false",
        "build/, x/build/file, true",
        "'*.{jpg,png}', a.png, true"
    })
    void aGlobMatchesAsInGitignore(String glob, String key, boolean matches) {
        assertThat(new Filter(List.of(glob), List.of()).takes(Path.of(key))).isEqualTo(matches);
        assertThat(new Filter(List.of(), List.of(glob)).takes(Path.of(key))).isEqualTo(!matches);
    }
}
