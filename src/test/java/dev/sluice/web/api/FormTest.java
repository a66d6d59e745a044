package dev.sluice.web.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.engine.job.Rejection;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormTest {
    private static final String TYPE = "multipart/form-data; boundary=\"b-b\"";
    private static final List<String> NEAR_BOUNDARIES =
            List.of("\r", "\n", "-", "b", "\r\n", "\r\n--", "\r\n--b-", "\u00ff", "\0");

    private final Map<String, ByteArrayOutputStream> files = new LinkedHashMap<>();

    @Property(tries = 2000, seed = "1")
    void filesComeOutIntactWhereverTheChunksAreCut(@ForAll long seed) {
        files.clear();
        var random = new Random(seed);
        var expected = new LinkedHashMap<String, String>();
        var text = new StringBuilder();
        for (int i = random.nextInt(4); i >= 0; i--) {
            String content = random.ints(random.nextInt(12), 0, NEAR_BOUNDARIES.size())
                    .mapToObj(NEAR_BOUNDARIES::get)
                    .collect(Collectors.joining())
                    .replace("--b-b", "--b-x");
            expected.put("f" + i, content);
            text.append(part("form-data; filename=f" + i, content));
        }
        byte[] bytes = (text + "--b-b--\r\n").getBytes(ISO_8859_1);

        Form form = form(TYPE);
        for (int from = 0, to; from < bytes.length; from = to) {
            to = Math.min(bytes.length, from + 1 + random.nextInt(20));
            form.read(Arrays.copyOfRange(bytes, from, to));
        }
        form.checkComplete();

        assertThat(files.keySet()).isEqualTo(expected.keySet());
        files.forEach((key, content) ->
                assertThat(content.toByteArray()).isEqualTo(expected.get(key).getBytes(ISO_8859_1)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            form-data; name="f"; filename="a b/é.txt"           | a b/é.txt
            form-data; FILENAME = plain.txt ; name=f            | plain.txt
            form-data; name="; filename=x"; filename="a;b"      | a;b
            form-data; filename="a%20b+100%"                    | a%20b+100%
            form-data; filename="a\\"b\\c"                      | a"b\\c
            form-data; filename="e"; filename*=utf-8''%C3%A9    | é
            """)
    void aPartsFileNameIsItsKey(String disposition, String key) {
        form(TYPE).read(part(disposition, "x").getBytes(UTF_8));

        assertThat(files).containsOnlyKeys(key);
    }

    @Test
    void aFormWithoutItsClosingBoundaryIsRefused() {
        Form form = form(TYPE);
        form.read(part("form-data; filename=a", "half").getBytes(UTF_8));

        assertThatThrownBy(form::checkComplete).isInstanceOf(Rejection.class).hasMessageContaining("closing boundary");
    }

    @Test
    void endlessHeadersAreRefused() {
        byte[] start = ("--b-b\r\nX: " + "x".repeat(300_000)).getBytes(UTF_8);

        assertThatThrownBy(() -> form(TYPE).read(start))
                .isInstanceOf(Rejection.class)
                .hasMessageContaining("belong to no file");
    }

    @Test
    void aFormNeedsABoundary() {
        assertThatThrownBy(() -> form("multipart/form-data"))
                .isInstanceOf(Rejection.class)
                .hasMessageContaining("no boundary");
    }

    private Form form(String contentType) {
        return new Form(contentType, (key, _) -> files.computeIfAbsent(key, _ -> new ByteArrayOutputStream()));
    }

    private static String part(String disposition, String content) {
        return "--b-b\r\ncontent-disposition: " + disposition + "\r\n\r\n" + content + "\r\n";
    }
}
