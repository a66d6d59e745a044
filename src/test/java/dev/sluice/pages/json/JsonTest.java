package dev.sluice.pages.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.pages.UnlimitedMemory;
import dev.sluice.pages.memory.PageMemory;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A view of an answer's bytes must be what Jackson's tree of them is. */
class JsonTest {
    private static final List<String> SPACES = List.of("", "", " ", "\r\n\t ");
    private static final List<String> SCALARS = List.of(
            "0",
            "-7",
            "19.90",
            "1e3",
            "123456789012345678901234567890",
            "true",
            "false",
            "null",
            "\"\"",
            "\"a, \\\"b\\\": [\\\\\"",
            "\"é🙂\\u0000\"",
            "\"" + "long ".repeat(2_000) + "\"");

    private final PageMemory memory = UnlimitedMemory.forPage();

    @Property(tries = 500, seed = "1")
    void aViewEqualsTheTreeAndIsWrittenAlike(@ForAll long seed) throws IOException {
        var random = new Random(seed);
        String text = value(random, 4);
        byte[] bytes = switch (random.nextInt(5)) {
            case 0 -> ("\uFEFF" + text + " ").getBytes(UTF_8);
            case 1 -> (text + " ").getBytes(Charset.forName("UTF-16LE"));
            default -> text.getBytes(UTF_8);
        };
        JsonNode tree = Json.MAPPER.readTree(bytes);

        JsonNode view = Json.read(bytes, memory);

        assertThat(view.equals(tree) && tree.equals(view)).as(text).isTrue();
        assertThat(Json.text(view, memory)).isEqualTo(Json.MAPPER.writeValueAsString(tree));
    }

    @ParameterizedTest
    @ValueSource(strings = {"[1,]", "{\"a\": [}", "[[1]", "{} {}", "[\"\\x\"]", "1 2", "[tru]", "\"open"})
    void aFaultAnywhereIsFoundAtOnce(String text) {
        assertThatThrownBy(() -> Json.read(text.getBytes(UTF_8), memory)).isInstanceOf(IOException.class);
    }

    private static String value(Random random, int depth) {
        IntStream children = IntStream.range(0, random.nextInt(5));
        String value = switch (depth == 0 ? 0 : random.nextInt(3)) {
            case 0 -> pick(random, SCALARS);
            case 1 -> children.mapToObj(_ -> value(random, depth - 1)).collect(Collectors.joining(",", "[", "]"));
            default ->
                children.mapToObj(i -> "%1$s\"k:é\\n%2$d\"%1$s:%3$s"
                                .formatted(pick(random, SPACES), i, value(random, depth - 1)))
                        .collect(Collectors.joining(",", "{", "}"));
        };
        return pick(random, SPACES) + value + pick(random, SPACES);
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
