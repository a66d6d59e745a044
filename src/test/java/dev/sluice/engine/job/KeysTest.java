package dev.sluice.engine.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeysTest {
    @ParameterizedTest
    @ValueSource(strings = {"", "/a", "a/", "a//b", ".", "a/./b", "..", "a/../b", "a\0b", "\uD800"})
    void aKeyThatCouldMeanAnotherPathIsRefused(String key) {
        assertThatThrownBy(() -> Keys.check(key)).isInstanceOf(Rejection.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a b", "a%2e%2e", "...", "a.", "line\nbreak", "😀", "a\\..\\b"})
    void anyOtherIsKeptAsItIs(String key) {
        assertThat(Keys.check(key)).isEqualTo(key);
    }

    @Test
    void theLimitCountsBytes() {
        assertThat(Keys.violation("é".repeat(512))).isEmpty();
        assertThat(Keys.violation("é".repeat(512) + "a")).isPresent();
    }

    @Test
    void aUrlIsNoLocationAndIsNotQuotedBack() {
        assertThatThrownBy(() -> Location.parse("https://ada:secret@host/a"))
                .isInstanceOf(Rejection.class)
                .hasMessageNotContaining("secret");
    }
}
