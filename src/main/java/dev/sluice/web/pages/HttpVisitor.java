package dev.sluice.web.pages;

import dev.sluice.engine.caller.Caller;
import dev.sluice.pages.Address;
import dev.sluice.pages.Composed;
import dev.sluice.pages.Visitor;
import dev.sluice.remote.settings.Permission;
import dev.sluice.web.Token;
import io.vertx.core.MultiMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The sender of a request, as its page sees them. Sluice's own token and sessions are not among its headers.
 *
 * @param sentToken whether the header Authorization is for Sluice
 */
record HttpVisitor(Caller caller, MultiMap headers, boolean sentToken, Optional<Consumer<Composed<String>>> stream)
        implements Visitor {
    @Override
    public boolean mayRead(Address address) {
        return caller.isOperator() || caller.may(Permission.READ, address.remote(), address.segments());
    }

    @Override
    public Optional<String> header(String name) {
        List<String> lines = headers.getAll(name);
        String value = switch (name) {
            case "authorization" -> sentToken ? "" : String.join(", ", lines);
            case "cookie" ->
                lines.stream()
                        .flatMap(line -> Stream.of(line.split(";")))
                        .map(String::strip)
                        .filter(cookie -> !cookie.isEmpty() && !Token.isSessionCookie(cookie))
                        .collect(Collectors.joining("; "));
            default -> String.join(", ", lines);
        };
        return Optional.of(value).filter(it -> !it.isEmpty());
    }

    HttpVisitor streamingTo(Consumer<Composed<String>> parts) {
        return new HttpVisitor(caller, headers, sentToken, Optional.of(parts));
    }

    /** Leaves out the headers, which may be secret. */
    @Override
    public String toString() {
        return caller.toString();
    }
}
