package dev.sluice.web.body;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.spool.Scratch;
import dev.sluice.engine.spool.TimeSlice;
import java.io.IOException;
import java.util.AbstractCollection;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** A JSON list of objects that stays text. Each pass parses it again, so only one item is in memory at a time. */
final class JsonList<T> extends AbstractCollection<T> {
    static final int MAX_ITEM = 256 << 10;

    private final ObjectReader reader;
    private final Scratch text;
    private final int size;

    /** Goes through the whole list once, and rejects it if any of it is at fault. */
    JsonList(ObjectReader reader, Scratch text) {
        this.reader = reader;
        this.text = text;
        var slice = new TimeSlice();
        int count = 0;
        for (var items = new Items(); items.hasNext(); items.next()) {
            count++;
            slice.check();
        }
        size = count;
    }

    @Override
    public Iterator<T> iterator() {
        return new Items();
    }

    @Override
    public int size() {
        return size;
    }

    private final class Items implements Iterator<T> {
        private final BoundedParser parser;
        private @Nullable T next;
        private int index;

        Items() {
            try {
                parser = new BoundedParser(reader.createParser(text.read()), MAX_ITEM);
                if (parser.nextToken() != JsonToken.START_ARRAY) {
                    throw new Rejection(Code.INVALID_REQUEST, "The body must be a list, in JSON");
                }
            } catch (IOException e) {
                throw JsonFaults.explain(e);
            }
            next = read();
        }

        @Override
        public boolean hasNext() {
            return next != null;
        }

        @Override
        public T next() {
            T item = next;
            if (item == null) {
                throw new NoSuchElementException();
            }
            next = read();
            return item;
        }

        private @Nullable T read() {
            try {
                parser.forget();
                if (parser.nextToken() == JsonToken.END_ARRAY) {
                    StrictJson.checkEnd(parser);
                    parser.close();
                    return null;
                }
                T item = reader.readValue(parser);
                if (item == null) {
                    throw new Rejection(Code.INVALID_REQUEST, "'[%d]' must be an object".formatted(index));
                }
                index++;
                return item;
            } catch (IOException e) {
                throw JsonFaults.explain(JsonMappingException.wrapWithPath(e, JsonList.this, index));
            }
        }
    }
}
