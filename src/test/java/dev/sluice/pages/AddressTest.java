package dev.sluice.pages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.net.URLDecoder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest {
    private static final Address USER = Address.of("shop:users/{name}/orders?by={by}&key=secret");

    @ParameterizedTest
    @ValueSource(
            strings = {"a b", "a+b", "100%", "a%2Fb", "a/b", "a?b#c", "a&b=c;d", "//b", "@b", "{by}", "a\r\nb", "é😀"})
    void aValueStaysInItsPlace(String value) {
        var uri = URI.create(USER.with("name", value).with("by", value).target());

        assertThat(uri.getRawPath().split("/", -1))
                .extracting(segment -> URLDecoder.decode(segment, UTF_8))
                .containsExactly("users", value, "orders");
        assertThat(uri.getRawQuery().split("[&;]", -1))
                .extracting(pair -> URLDecoder.decode(pair, UTF_8))
                .containsExactly("by=" + value, "key=secret");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".", "..", "../admin", "a/../..", "..\\admin", "..;x"})
    void aValueThatWouldLeaveItsSegmentIsRefusedInThePathAlone(String value) {
        assertThatThrownBy(() -> USER.with("name", value))
                .isInstanceOf(PageException.class)
                .hasMessageContaining("{name}");
        assertThat(USER.with("by", value).places()).containsExactly("name");
    }

    @ParameterizedTest
    @ValueSource(strings = {"users", "http://127.0.0.1/users", "{shop}:a", "shop:../a", "shop:a{b", "shop:a#b"})
    void whatIsNoAddressIsRefused(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> Address.of(text));
    }

    @Test
    void whatTheAuthorTypedIsEncodedOnce() {
        assertThat(Address.of(" shop: /café/a%20b?q=a b&n={ n } ").target()).isEqualTo("caf%C3%A9/a%20b?q=a%20b&n={n}");
    }

    @Test
    void itsTextLeavesTheQueryOut() {
        assertThat(USER).hasToString("shop:users/{name}/orders");
    }
}
