package dev.sluice.web.body;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.type.LogicalType;
import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.spool.Scratch;
import dev.sluice.web.memory.RequestMemory;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.Provider;
import java.io.IOException;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.Optional;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveResourceInfo;
import org.jboss.resteasy.reactive.server.spi.ServerMessageBodyReader;
import org.jboss.resteasy.reactive.server.spi.ServerRequestContext;

/**
 * Reads the JSON of every request: bounded, with nothing ignored or converted, and with errors that say what to change.
 * It takes any Content-Type, so that {@code curl -d} works as it is.
 */
@Provider
public class StrictJson implements ServerMessageBodyReader<Object> {
    /** The deepest nesting that is read. No request of ours needs more than two levels. */
    static final int MAX_DEPTH = 16;

    /** The most memory that one value may take. A job with the most globs, and the longest, takes half of it. */
    private static final int MAX_VALUE = 4 << 20;

    /** How often a value is copied on its way into the store and back. */
    private static final int COPIES = 4;

    /** The memory for each byte of JSON that is nothing but the smallest values. */
    private static final int EXPANSION = 32;

    private static final int MAX_TEXT = 64 << 10;

    /** Jackson remembers names from one request to the next. */
    private static final int MAX_NAME = 256;

    private final ObjectMapper mapper = mapper();
    private final RoutingContext currentRequest;

    StrictJson(RoutingContext currentRequest) {
        this.currentRequest = currentRequest;
    }

    /** Checks a list of objects, or rejects it. The result reads from the text, and holds none of them. It may wait. */
    public <T> Collection<T> readList(Scratch text, Class<T> type, RequestMemory memory) {
        memory.reserve(Math.min(EXPANSION * text.size(), 2L * JsonList.MAX_ITEM));
        return new JsonList<>(mapper.readerFor(type), text);
    }

    @Override
    public boolean isReadable(Class<?> type, Type genericType, ResteasyReactiveResourceInfo method, MediaType media) {
        return isOurs(type);
    }

    @Override
    public boolean isReadable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
        return isOurs(type);
    }

    /** Reads what {@link JsonBodies} has received. It may wait, so a resource that takes JSON must not be on the loop. */
    @Override
    public Object readFrom(Class<Object> type, Type genericType, MediaType mediaType, ServerRequestContext unused) {
        Optional<Scratch> text = JsonBodies.of(currentRequest);
        long size = text.map(Scratch::size).orElse(0L);
        RequestMemory.of(currentRequest).reserve(Math.min(EXPANSION * size, COPIES * MAX_VALUE));
        return read(text.map(Scratch::read).orElseGet(InputStream::nullInputStream), type);
    }

    @Override
    public Object readFrom(
            Class<Object> type,
            Type genericType,
            Annotation[] annotations,
            MediaType mediaType,
            MultivaluedMap<String, String> headers,
            InputStream body) {
        return read(body, type);
    }

    static void checkEnd(JsonParser parser) throws IOException {
        if (parser.nextToken() != null) {
            throw Rejection.invalid("The body must be one JSON value, but more follows it");
        }
    }

    private <T> T read(InputStream json, Class<T> type) {
        try (JsonParser parser = new BoundedParser(mapper.createParser(json), MAX_VALUE)) {
            T value = parser.nextToken() == null ? null : mapper.readValue(parser, type);
            if (value == null) {
                throw Rejection.invalid("The body must be " + JsonFaults.kindOf(type) + ", in JSON");
            }
            checkEnd(parser);
            return value;
        } catch (IOException e) {
            throw JsonFaults.explain(e);
        }
    }

    private static boolean isOurs(Class<?> type) {
        return type.getPackageName().startsWith("dev.sluice.");
    }

    private static ObjectMapper mapper() {
        JsonFactory factory = JsonFactory.builder()
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(MAX_DEPTH)
                        .maxStringLength(MAX_TEXT)
                        .maxNameLength(MAX_NAME)
                        .build())
                .build();
        return JsonMapper.builder(factory)
                .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
                .withCoercionConfig(
                        LogicalType.Textual,
                        text -> text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                                .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                                .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
                .build();
    }
}
