package dev.sluice.pages;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.NullNode;
import java.io.IOException;
import java.io.Writer;

/** Upstream answers as JSON. */
public final class Json {
    /** A price of 19.90 stays 19.90. */
    private static final ObjectMapper MAPPER = JsonMapper.builder()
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
        return MAPPER.valueToTree(value);
    }

    /**
     * A value as text. One answer can stand in it a thousand times, so the limit on answers does not bound it.
     *
     * @throws PageException if it is longer than a page may be
     */
    public static String text(JsonNode value) {
        var text = new StringBuilder();
        try {
            MAPPER.writeValue(new Bounded(text), value);
            return text.toString();
        } catch (IOException _) {
            throw new PageException(
                    PageException.Kind.TOO_LARGE,
                    "the JSON is over " + PageLimits.PAGE_BYTES + " characters, or nests too deep");
        }
    }

    /** An empty body is null. */
    static JsonNode read(byte[] body) throws IOException {
        JsonNode value = MAPPER.readTree(body);
        return value.isMissingNode() ? NullNode.instance : value;
    }

    private static final class Bounded extends Writer {
        private final StringBuilder text;

        Bounded(StringBuilder text) {
            this.text = text;
        }

        @Override
        public void write(char[] chars, int offset, int length) throws IOException {
            if (text.length() + length > PageLimits.PAGE_BYTES) {
                throw new IOException("too long");
            }
            text.append(chars, offset, length);
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    }
}
