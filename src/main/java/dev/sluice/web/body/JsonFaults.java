package dev.sluice.web.body;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import dev.sluice.engine.job.Keys;
import dev.sluice.engine.job.Location;
import dev.sluice.engine.job.Rejection;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says what is wrong with some JSON in the caller's terms: fields and lines, never Java's classes. */
final class JsonFaults {
    private static final String DUPLICATE = "Duplicate field ";

    private JsonFaults() {}

    static Rejection explain(IOException failure) {
        String place = failure instanceof JsonMappingException mapping ? place(mapping.getPath()) : "";
        Throwable cause = failure;
        while (cause instanceof JsonMappingException && cause.getCause() != null) {
            cause = cause.getCause();
        }
        if (cause instanceof Rejection rejection) {
            String field = place.startsWith("[") ? place : "'" + place + "'";
            return place.isEmpty()
                    ? rejection
                    : new Rejection(rejection.code(), "At " + field + ": " + rejection.detail());
        }
        return Rejection.invalid(sentence(cause, place.isEmpty() ? "The body" : "'" + place + "'"));
    }

    /** What JSON has to hold for a value of this type. */
    static String kindOf(@Nullable Class<?> type) {
        if (type == null) {
            return "of another type";
        }
        if (type.isArray() || Collection.class.isAssignableFrom(type)) {
            return "a list";
        }
        if (type == String.class || type == Location.class || type.isEnum()) {
            return "a string";
        }
        if (type == Boolean.class || type == boolean.class) {
            return "true or false";
        }
        return type.isPrimitive() || Number.class.isAssignableFrom(type)
                ? "a whole number, with no point or quotes"
                : "an object";
    }

    private static String sentence(Throwable cause, String subject) {
        return switch (cause) {
            case UnrecognizedPropertyException unknown ->
                subject + " is not a known field. The fields there are: "
                        + unknown.getKnownPropertyIds().stream()
                                .map(String::valueOf)
                                .sorted()
                                .collect(Collectors.joining(", "));
            case MismatchedInputException mismatch -> subject + " must be " + kindOf(mismatch.getTargetType());
            case InputCoercionException _ -> subject + " is too large a number";
            case StreamConstraintsException _ ->
                "The JSON is nested more than %d deep, or has a name, text or number that is far too long"
                        .formatted(StrictJson.MAX_DEPTH);
            case JsonEOFException _ -> "The JSON ends too soon: a closing quote or bracket is missing";
            case JsonProcessingException syntax -> syntax(syntax);
            default -> "The body is not JSON in UTF-8";
        };
    }

    private static String syntax(JsonProcessingException failure) {
        String message = String.valueOf(failure.getOriginalMessage());
        JsonLocation at = failure.getLocation();
        String where = at == null ? "" : " at line %d, column %d".formatted(at.getLineNr(), at.getColumnNr());
        if (message.startsWith(DUPLICATE)) {
            return "The field %s is given twice%s"
                    .formatted(Keys.abbreviate(message.substring(DUPLICATE.length())), where);
        }
        return "The body is not valid JSON%s. It must be UTF-8, with straight double quotes, no comment and no comma before a closing bracket"
                .formatted(where);
    }

    /** Such as {@code notify.to} or {@code [3].key}. */
    private static String place(List<JsonMappingException.Reference> path) {
        String place = path.stream()
                .map(step -> step.getFieldName() == null ? "[" + step.getIndex() + "]" : "." + step.getFieldName())
                .collect(Collectors.joining());
        return Keys.abbreviate(place.startsWith(".") ? place.substring(1) : place);
    }
}
