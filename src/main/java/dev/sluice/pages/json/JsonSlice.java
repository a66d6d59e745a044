package dev.sluice.pages.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.pages.PageException;
import dev.sluice.pages.PageException.Kind;
import dev.sluice.pages.memory.PageMemory;
import dev.sluice.remote.capability.Entry;
import java.io.IOException;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A list or an object within an answer, as the bytes that came. A tree of small objects would take twenty-five times
 * their size. This finds where its children start when it is first looked into, and parses one only when it is asked for.
 *
 * <p>The children of an object are its names and values, in turn. The bytes must be valid JSON in UTF-8.
 */
@SuppressWarnings("unchecked") // Any subclass of Jackson's nodes inherits an unchecked deepCopy.
final class JsonSlice {
    /** A child of more bytes is kept once it is found. A smaller one is cheap enough to parse each time. */
    private static final int SMALL = 1 << 10;

    private static final int PER_KEPT_CHILD = 256;

    private final byte[] bytes;
    private final int from;
    private final int to;
    private final PageMemory memory;
    private @Nullable Index index;
    private @Nullable Map<Integer, JsonNode> kept;

    /**
     * Where the children are.
     *
     * @param starts of each child, and then of the closing bracket
     * @param nameHashes of an object's names
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Index(int[] starts, int[] nameHashes) {}

    private JsonSlice(byte[] bytes, int from, int to, PageMemory memory) {
        this.bytes = bytes;
        this.from = from;
        this.to = to;
        this.memory = memory;
    }

    /** The value that starts at {@code from}, and is followed by nothing but white space up to {@code to}. */
    static JsonNode node(byte[] bytes, int from, int to, PageMemory memory) throws IOException {
        return switch (bytes[from]) {
            case '{' -> new JsonSlice(bytes, from, to, memory).asObject();
            case '[' -> new JsonSlice(bytes, from, to, memory).asArray();
            default -> Json.MAPPER.readTree(bytes, from, to - from);
        };
    }

    /** Jackson's node over this slice. It cannot be changed. */
    private JsonNode asObject() {
        return new ObjectNode(JsonNodeFactory.instance, fields()) {
            @Override
            public void serialize(JsonGenerator out, SerializerProvider unused) throws IOException {
                copyTo(out);
            }
        };
    }

    private JsonNode asArray() {
        return new ArrayNode(JsonNodeFactory.instance, items()) {
            @Override
            public void serialize(JsonGenerator out, SerializerProvider unused) throws IOException {
                copyTo(out);
            }
        };
    }

    private List<JsonNode> items() {
        return new AbstractList<>() {
            @Override
            public JsonNode get(int index) {
                return child(Objects.checkIndex(index, size()));
            }

            @Override
            public int size() {
                return children();
            }
        };
    }

    private Map<String, JsonNode> fields() {
        return new AbstractMap<>() {
            @Override
            public @Nullable JsonNode get(@Nullable Object name) {
                return name instanceof String text ? field(text) : null;
            }

            @Override
            public boolean containsKey(@Nullable Object name) {
                return get(name) != null;
            }

            @Override
            public Set<Entry<String, JsonNode>> entrySet() {
                return new AbstractSet<>() {
                    @Override
                    public Iterator<Entry<String, JsonNode>> iterator() {
                        return IntStream.range(0, size())
                                .mapToObj(i -> Map.entry(child(2 * i).textValue(), child(2 * i + 1)))
                                .iterator();
                    }

                    @Override
                    public int size() {
                        return children() / 2;
                    }
                };
            }
        };
    }

    private int children() {
        return index().starts.length - 1;
    }

    private JsonNode child(int place) {
        JsonNode known = kept == null ? null : kept.get(place);
        if (known != null) {
            return known;
        }
        int start = index().starts[place];
        int end = index().starts[place + 1];
        while (bytes[end - 1] == ',' || bytes[end - 1] == ':' || Character.isWhitespace(bytes[end - 1])) {
            end--;
        }
        try {
            JsonNode child = node(bytes, start, end, memory);
            if (end - start > SMALL) {
                memory.reserve(PER_KEPT_CHILD + (child.isTextual() ? PageMemory.sizeOf(child.textValue()) : 0));
                kept = kept == null ? new HashMap<>() : kept;
                kept.put(place, child);
            }
            return child;
        } catch (IOException | NumberFormatException _) {
            throw unreadable();
        }
    }

    /** An object's value for a name; the last, if the name is there twice. */
    private @Nullable JsonNode field(String name) {
        int[] hashes = index().nameHashes;
        for (int i = hashes.length - 1; i >= 0; i--) {
            if (hashes[i] == name.hashCode() && name.equals(child(2 * i).textValue())) {
                return child(2 * i + 1);
            }
        }
        return null;
    }

    private void copyTo(JsonGenerator out) throws IOException {
        try (JsonParser parser = Json.MAPPER.createParser(bytes, from, to - from)) {
            while (parser.nextToken() != null) {
                out.copyCurrentEventExact(parser);
            }
        }
    }

    private Index index() {
        if (index == null) {
            try (JsonParser parser = Json.MAPPER.createParser(bytes, from, to - from)) {
                index = readIndex(parser);
            } catch (IOException _) {
                throw unreadable();
            }
        }
        return index;
    }

    private Index readIndex(JsonParser parser) throws IOException {
        var starts = new Ints();
        var nameHashes = new Ints();
        parser.nextToken();
        JsonToken token;
        do {
            token = parser.nextToken();
            starts.add(from + (int) parser.currentTokenLocation().getByteOffset());
            if (token == JsonToken.FIELD_NAME) {
                nameHashes.add(parser.currentName().hashCode());
            }
            parser.skipChildren();
        } while (!token.isStructEnd());
        return new Index(starts.toArray(), nameHashes.toArray());
    }

    private static PageException unreadable() {
        return new PageException(Kind.UPSTREAM, "an answer has a value that is not JSON");
    }

    /** Only a large slice's are reserved, since only such a slice is kept. */
    private final class Ints {
        private int[] values = new int[0];
        private int size;

        void add(int value) {
            if (size == values.length) {
                resize(Math.max(16, 2 * size));
            }
            values[size++] = value;
        }

        int[] toArray() {
            resize(size);
            return values;
        }

        private void resize(int length) {
            if (to - from > SMALL) {
                memory.reserve((long) Integer.BYTES * length);
                memory.release((long) Integer.BYTES * values.length);
            }
            values = Arrays.copyOf(values, length);
        }
    }
}
