package dev.sluice.web.body;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.sluice.engine.background.TimeSlice;
import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.spool.Scratch;
import java.io.IOException;
import java.util.AbstractCollection;
import java.util.Iterator;
import java.util.Optional;
import java.util.stream.IntStream;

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
        for (T _ : this) {
            count++;
            slice.check();
        }
        size = count;
    }

    @Override
    public Iterator<T> iterator() {
        BoundedParser parser = open();
        return IntStream.iterate(0, index -> index + 1)
                .mapToObj(index -> read(parser, index))
                .takeWhile(Optional::isPresent)
                .map(Optional::get)
                .iterator();
    }

    @Override
    public int size() {
        return size;
    }

    private BoundedParser open() {
        try {
            var parser = new BoundedParser(reader.createParser(text.read()), MAX_ITEM);
            if (parser.nextToken() != JsonToken.START_ARRAY) {
                throw Rejection.invalid("The body must be a list, in JSON");
            }
            return parser;
        } catch (IOException e) {
            throw JsonFaults.explain(e);
        }
    }

    /** Empty at the end of the list. */
    private Optional<T> read(BoundedParser parser, int index) {
        try {
            parser.forget();
            if (parser.nextToken() == JsonToken.END_ARRAY) {
                StrictJson.checkEnd(parser);
                parser.close();
                return Optional.empty();
            }
            T item = reader.readValue(parser);
            if (item == null) {
                throw Rejection.invalid("'[%d]' must be an object".formatted(index));
            }
            return Optional.of(item);
        } catch (IOException e) {
            throw JsonFaults.explain(JsonMappingException.wrapWithPath(e, this, index));
        }
    }
}
