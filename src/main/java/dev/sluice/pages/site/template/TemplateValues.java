package dev.sluice.pages.site.template;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.sluice.pages.PageException;
import dev.sluice.pages.PageException.Kind;
import dev.sluice.pages.json.Json;
import dev.sluice.pages.memory.PageMemory;
import io.quarkus.qute.Expression;
import io.quarkus.qute.Mapper;
import io.quarkus.qute.Results.NotFound;
import java.util.AbstractList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** JSON as templates see it. Objects and lists are views, since a thousand components may share one large answer. */
public final class TemplateValues {
    private static final int PER_COPIED_ITEM = 160;

    /** How many times its size JSON may take while its quotes are escaped. */
    private static final int ESCAPING = 8;

    private TemplateValues() {}

    /** No {@code Map}, for Qute would answer {@code shirt.size} with the number of its fields. */
    record Fields(JsonNode json, PageMemory memory) implements Mapper, Iterable<Field> {
        @Override
        public boolean appliesTo(String name) {
            return json.has(name);
        }

        @Override
        public @Nullable Object get(String name) {
            return of(json.path(name), memory);
        }

        @Override
        public Iterator<Field> iterator() {
            return json.propertyStream().map(entry -> new Field(entry, memory)).iterator();
        }

        @Override
        public String toString() {
            return text(json, memory);
        }
    }

    /** What a loop over an object gives. */
    record Field(Map.Entry<String, JsonNode> entry, PageMemory memory) implements Mapper {
        @Override
        public boolean appliesTo(String name) {
            return name.equals("key") || name.equals("value");
        }

        @Override
        public @Nullable Object get(String name) {
            return name.equals("key") ? entry.getKey() : of(entry.getValue(), memory);
        }
    }

    private static final class Items extends AbstractList<@Nullable Object> {
        private final JsonNode json;
        private final PageMemory memory;

        Items(JsonNode json, PageMemory memory) {
            this.memory = memory;
            this.json = json;
        }

        @Override
        public @Nullable Object get(int index) {
            return of(json.path(index), memory);
        }

        @Override
        public int size() {
            return json.size();
        }

        @Override
        public String toString() {
            return text(json, memory);
        }
    }

    public static @Nullable Object of(JsonNode json, PageMemory memory) {
        return switch (json.getNodeType()) {
            case OBJECT -> new Fields(json, memory);
            case ARRAY -> new Items(json, memory);
            case NUMBER -> json.numberValue();
            case BOOLEAN -> json.booleanValue();
            case NULL, MISSING -> null;
            case STRING, BINARY, POJO -> json.asText();
        };
    }

    /** The way back, for what an expression hands to a component. */
    static JsonNode toJson(@Nullable Object value, Expression source, PageMemory memory) {
        return switch (value) {
            case null -> NullNode.instance;
            case NotFound missing -> {
                requireMerelyAbsent(missing, source);
                yield NullNode.instance;
            }
            case Fields fields -> fields.json;
            case Items items -> items.json;
            case List<?> part -> {
                memory.reserve((long) PER_COPIED_ITEM * part.size());
                yield Json.of(
                        part.stream().map(item -> toJson(item, source, memory)).toList());
            }
            case Number _, Boolean _ -> Json.of(value);
            default -> Json.of(value.toString());
        };
    }

    /** Qute escapes the text and passes it on at once, to be reserved again. The escaping is what needs the room. */
    private static String text(JsonNode json, PageMemory memory) {
        String text = Json.text(json, memory);
        long size = PageMemory.sizeOf(text);
        memory.reserve(ESCAPING * size);
        memory.release((ESCAPING + 1) * size);
        return text;
    }

    /** Upstreams leave fields out, and those count as null. Any other name that is not found is the template's mistake. */
    static void requireMerelyAbsent(NotFound missing, Expression source) {
        switch (missing.getBase().orElse(null)) {
            case null -> {}
            case Fields _, Items _ -> {}
            case NotFound earlier -> requireMerelyAbsent(earlier, source);
            default -> {
                String name = "'%s' in {%s}".formatted(missing.getName().orElse(""), source.toOriginalString());
                throw new PageException(Kind.BROKEN, Markup.place(source.getOrigin()) + ": " + name + " is not known");
            }
        }
    }
}
