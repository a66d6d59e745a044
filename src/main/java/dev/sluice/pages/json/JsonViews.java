package dev.sluice.pages.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.remote.capability.Entry;
import java.io.IOException;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Jackson's nodes over a {@link JsonSlice}. They cannot be changed. */
@SuppressWarnings("unchecked") // Any subclass of these nodes inherits an unchecked deepCopy.
final class JsonViews {
    private JsonViews() {}

    static JsonNode object(JsonSlice slice) {
        return new ObjectNode(JsonNodeFactory.instance, new Fields(slice)) {
            @Override
            public void serialize(JsonGenerator out, SerializerProvider unused) throws IOException {
                slice.copyTo(out);
            }
        };
    }

    static JsonNode array(JsonSlice slice) {
        return new ArrayNode(JsonNodeFactory.instance, new Items(slice)) {
            @Override
            public void serialize(JsonGenerator out, SerializerProvider unused) throws IOException {
                slice.copyTo(out);
            }
        };
    }

    private static final class Items extends AbstractList<JsonNode> {
        private final JsonSlice slice;

        Items(JsonSlice slice) {
            this.slice = slice;
        }

        @Override
        public JsonNode get(int index) {
            return slice.child(Objects.checkIndex(index, size()));
        }

        @Override
        public int size() {
            return slice.children();
        }
    }

    private static final class Fields extends AbstractMap<String, JsonNode> {
        private final JsonSlice slice;

        Fields(JsonSlice slice) {
            this.slice = slice;
        }

        @Override
        public @Nullable JsonNode get(@Nullable Object name) {
            return name instanceof String text ? slice.field(text) : null;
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
                            .mapToObj(i -> Map.entry(slice.child(2 * i).textValue(), slice.child(2 * i + 1)))
                            .iterator();
                }

                @Override
                public int size() {
                    return slice.children() / 2;
                }
            };
        }
    }
}
