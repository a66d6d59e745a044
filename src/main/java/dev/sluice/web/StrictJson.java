package dev.sluice.web;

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
import dev.sluice.app.Settings;
import dev.sluice.upload.job.Code;
import dev.sluice.upload.job.Rejection;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.MessageBodyReader;
import jakarta.ws.rs.ext.Provider;
import java.io.IOException;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;

/**
 * Reads the JSON of every request: bounded, with nothing ignored or converted, and with errors that say what to change.
 * It takes any Content-Type, so that {@code curl -d} works as it is.
 */
@Provider
public class StrictJson implements MessageBodyReader<Object> {
    /** The deepest nesting that is read. No request of ours needs more than two levels. */
    static final int MAX_DEPTH = 16;

    private final ObjectMapper mapper = mapper();
    private final long maxSize;

    StrictJson(Settings settings) {
        maxSize = settings.limits().maxJsonSize();
    }

    /** Comes after the routes that take files, and before Quarkus's own limit, which refuses without a reason. */
    void install(@Observes Router router) {
        router.route().order(Access.ORDER + 2).handler(context -> {
            String announced = context.request().getHeader(HttpHeaders.CONTENT_LENGTH);
            checkSize(announced == null ? 0 : Long.parseLong(announced));
            context.next();
        });
    }

    /** Rejects JSON of this many bytes, if they are too many. */
    public void checkSize(long size) {
        if (size > maxSize) {
            throw new Rejection(
                    Code.JSON_TOO_LARGE,
                    "JSON may have at most %d bytes (sluice.limits.max-json-size)".formatted(maxSize));
        }
    }

    /** Reads one value, or rejects it. */
    public <T> T read(byte[] json, Class<T> type) {
        checkSize(json.length);
        try (JsonParser parser = mapper.createParser(json)) {
            T value = parser.nextToken() == null ? null : mapper.readValue(parser, type);
            if (value == null) {
                throw new Rejection(Code.INVALID_REQUEST, "The body must be " + JsonFaults.kindOf(type) + ", in JSON");
            }
            if (parser.nextToken() != null) {
                throw new Rejection(Code.INVALID_REQUEST, "The body must be one JSON value, but more follows it");
            }
            return value;
        } catch (IOException e) {
            throw JsonFaults.explain(e);
        }
    }

    @Override
    public boolean isReadable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
        return type.getPackageName().startsWith("dev.sluice.");
    }

    @Override
    public Object readFrom(
            Class<Object> type,
            Type genericType,
            Annotation[] annotations,
            MediaType mediaType,
            MultivaluedMap<String, String> headers,
            InputStream body) {
        try {
            return read(body.readNBytes(Math.toIntExact(maxSize + 1)), type);
        } catch (IOException e) {
            throw new Rejection(Code.INVALID_REQUEST, "The body broke off before its end", e);
        }
    }

    private static ObjectMapper mapper() {
        JsonFactory factory = JsonFactory.builder()
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(MAX_DEPTH)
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
