package dev.sluice.pages.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.sluice.pages.PageException;
import dev.sluice.pages.memory.PageMemory;
import dev.sluice.pages.memory.PageText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** Upstream answers as JSON. */
public final class Json {
    /** A price of 19.90 stays 19.90. */
    static final ObjectMapper MAPPER = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private Json() {}

    /** What is at a path such as {@code orders.0.id}, or a missing node. The empty path is the value itself. */
    public static JsonNode at(JsonNode value, String path) {
        return path.isEmpty()
                ? value
                : value.at("/" + path.replace("~", "~0").replace("/", "~1").replace('.', '/'));
    }

    /** Text, a number, a boolean or a list of nodes as JSON. */
    public static JsonNode of(Object value) {
        // Jackson would copy the nodes, and an answer's are small only as they are.
        return value instanceof List<?> items
                ? MAPPER.createArrayNode()
                        .addAll(items.stream().map(JsonNode.class::cast).toList())
                : MAPPER.valueToTree(value);
    }

    /**
     * A value as text, for which memory stays reserved. One answer can stand in it a thousand times, so the limit on
     * answers does not bound it.
     *
     * @throws PageException if it is longer than a page may be
     */
    public static String text(JsonNode value, PageMemory memory) {
        var text = new PageText(memory, "the JSON");
        try {
            MAPPER.writeValue(writerTo(text), value);
            return text.join();
        } catch (IOException e) {
            throw e.getCause() instanceof PageException failure
                    ? failure
                    : new PageException(
                            PageException.Kind.TOO_LARGE, "the JSON nests too deep, or has too large a number");
        }
    }

    /** Checks an answer, and gives a view of it that keeps the array. An empty body is null. */
    public static JsonNode read(byte[] body, PageMemory memory) throws IOException {
        try (JsonParser parser = MAPPER.createParser(body)) {
            if (parser.nextToken() == null) {
                return NullNode.instance;
            }
            long start = parser.currentTokenLocation().getByteOffset();
            if (start < 0) {
                byte[] utf8 = asUtf8(parser);
                memory.reserve(utf8.length);
                return read(utf8, memory);
            }
            if (parser.skipChildren().nextToken() != null) {
                throw new IOException("more follows the value");
            }
            return JsonSlice.node(body, (int) start, body.length, memory);
        }
    }

    /** Whether {@link #read} would take this. */
    public static boolean isValid(byte[] body) {
        try (JsonParser parser = MAPPER.createParser(body)) {
            return parser.nextToken() == null || parser.skipChildren().nextToken() == null;
        } catch (IOException _) {
            return false;
        }
    }

    /** Jackson also reads UTF-16 and UTF-32, but then knows no places in bytes. */
    private static byte[] asUtf8(JsonParser parser) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = MAPPER.createGenerator(bytes)) {
            do {
                out.copyCurrentEventExact(parser);
            } while (parser.nextToken() != null);
        }
        return bytes.toByteArray();
    }

    private static Writer writerTo(PageText text) {
        return new Writer() {
            @Override
            public void write(char[] chars, int offset, int length) throws IOException {
                try {
                    text.append(new String(chars, offset, length));
                } catch (PageException noRoom) {
                    throw new IOException(noRoom);
                }
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        };
    }
}
