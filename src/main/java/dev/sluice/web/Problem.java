package dev.sluice.web;

import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Rejection;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.quarkus.runtime.annotations.RegisterForReflection;
import jakarta.ws.rs.WebApplicationException;
import org.jboss.logging.Logger;

/**
 * An error as RFC 9457 describes it. A route makes one by throwing a {@link Rejection}.
 *
 * @param code what programs match on
 * @param detail what to change, for a person
 */
@RegisterForReflection
public record Problem(String title, int status, String code, String detail) {
    public static final String MEDIA_TYPE = "application/problem+json";

    private static final Logger LOG = Logger.getLogger(Problem.class);

    /** What the caller is told of a failure. One that nobody foresaw is logged, and its message is kept from them. */
    static Problem of(Throwable failure) {
        return switch (failure) {
            case Rejection rejection -> of(rejection.code(), rejection.detail());
            case WebApplicationException web when web.getCause() instanceof Rejection rejection -> of(rejection);
            case WebApplicationException web
            when web.getResponse().getStatus() < 500 ->
                ofStatus(web.getResponse().getStatus());
            default -> {
                LOG.error("A request failed", failure);
                yield ofStatus(500);
            }
        };
    }

    /** The problem behind a status that the framework chose. */
    static Problem ofStatus(int status) {
        return switch (status) {
            case 404 -> of(Code.NOT_FOUND, "Nothing is served at this address. /q/openapi lists the routes");
            case 405 ->
                of(Code.METHOD_NOT_ALLOWED, "This address does not take this method. /q/openapi lists the routes");
            case 406 -> of(Code.NOT_ACCEPTABLE, "This address has no form that the Accept header allows");
            case 413 -> of(Code.BODY_TOO_LARGE, "The request is too large (sluice.limits.max-json-size)");
            case 415 -> of(Code.UNSUPPORTED_MEDIA_TYPE, "This address does not take a body of this Content-Type");
            default ->
                status < 500
                        ? of(Code.INVALID_REQUEST, "The request's address, headers or body cannot be read")
                        : of(Code.INTERNAL_ERROR, "Something went wrong in Sluice. Its log says what");
        };
    }

    private static Problem of(Code code, String detail) {
        return new Problem(
                HttpResponseStatus.valueOf(code.status()).reasonPhrase(), code.status(), code.word(), detail);
    }
}
