package dev.sluice.remote.wire;

import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import java.util.Objects;

/**
 * A server's answer.
 *
 * @param whole false if the body was longer or slower than the request allowed, or the server broke off
 */
public record Reply(int status, MultiMap headers, Buffer body, boolean whole) {
    public boolean ok() {
        return status / 100 == 2;
    }

    /** A header's value, or the empty text. */
    public String header(String name) {
        return Objects.requireNonNullElse(headers.get(name), "");
    }
}
