package dev.sluice.web.body;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import dev.sluice.engine.job.Rejection;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Rejects JSON as soon as the objects made from it would take too much memory, which can be many times its size. */
final class BoundedParser extends JsonParserDelegate {
    private static final int PER_TOKEN = 64;

    private final long maxBytes;
    private long bytes;

    BoundedParser(JsonParser parser, long maxBytes) {
        super(parser);
        this.maxBytes = maxBytes;
    }

    /** Starts counting anew, because what was read so far is not kept. */
    void forget() {
        bytes = 0;
    }

    @Override
    public @Nullable JsonToken nextToken() throws IOException {
        JsonToken token = super.nextToken();
        bytes += PER_TOKEN + (long) Character.BYTES * getTextLength();
        if (bytes > maxBytes) {
            throw Rejection.invalid("The JSON has far more values, or longer ones, than this request can use");
        }
        return token;
    }
}
