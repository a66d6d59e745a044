package dev.sluice.remote.http;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.remote.Failure;
import dev.sluice.remote.Result;
import dev.sluice.remote.capability.Capability.Query.Answer;
import dev.sluice.remote.capability.Capability.Query.Get;
import dev.sluice.remote.wire.Body;
import dev.sluice.remote.wire.FailureClassifier;
import dev.sluice.remote.wire.Reply;
import dev.sluice.remote.wire.ReplyTimeout;
import dev.sluice.remote.wire.Request;
import dev.sluice.remote.wire.Wire;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes the GETs of pages, and decides which of their failures are the remote's. Safe from any fiber. */
final class PageCalls {
    /** How often optional calls may have a password turned down that nothing has shown to be right. */
    private static final int PASSWORD_TRIES = 3;

    private static final Set<String> NOT_FOR_SHARING = Set.of("no-store", "no-cache", "private");

    private final HttpSettings settings;
    private final Wire wire;
    private final AtomicInteger passwordRefusals = new AtomicInteger();

    PageCalls(HttpSettings settings, Wire wire) {
        this.settings = settings;
        this.wire = wire;
    }

    Result<Answer> get(Get get, Lane lane) throws InterruptedException {
        if (!get.pathAndQuery().chars().allMatch(c -> c > ' ' && c < 0x7f && c != '#')) {
            return new Result.Failed<>(new Failure.Permanent("the path of a GET must be percent-encoded"));
        }
        String target = wire.withQuery(settings.endpoint().root() + get.pathAndQuery());
        var request = new Request("GET", target, Map.of(), Body.none(), get.maxBytes(), ReplyTimeout.CALLERS_DEADLINE);
        return wire.send(request, lane, headers -> headers.putAll(get.headers()), reply -> answer(get, reply));
    }

    private Result<Answer> answer(Get get, Reply reply) {
        if (!reply.ok()
                && !isAboutTheCall(get, reply.status())
                && failure(get, reply) instanceof Failure.OfRemote problem) {
            return new Result.Failed<>(problem);
        }
        if (reply.ok() && !reply.whole()) {
            return new Result.Failed<>(new Failure.Permanent("the answer is longer than " + get.maxBytes() + " bytes"));
        }
        return new Result.Ok<>(new Answer(
                reply.status(), reply.header("Content-Type"), reply.body().getBytes(), isShareable(reply)));
    }

    /** Where visitors bring their own credentials, a 401 says that one of them is not signed in. */
    private boolean isAboutTheCall(Get get, int status) {
        return switch (status) {
            case 401 -> (get.optional() || !settings.passHeaders().isEmpty()) && !risksLockout();
            case 503 -> get.optional();
            default -> false;
        };
    }

    /** Counts a 401. Servers lock an account whose password is wrong too often. */
    private boolean risksLockout() {
        if (!settings.hasPassword() || wire.throttle().wasWorking()) {
            passwordRefusals.set(0);
            return false;
        }
        return passwordRefusals.incrementAndGet() >= PASSWORD_TRIES;
    }

    /** A reason is shown to others, so it does not quote what was said to one visitor. */
    private Failure failure(Get get, Reply reply) {
        return get.headers().isEmpty()
                ? wire.failures().of(reply)
                : FailureClassifier.byStatus(reply.status(), "HTTP " + reply.status());
    }

    /**
     * After RFC 9111. Only calls with the same headers share an answer, which meets any Vary but {@code *}. An answer
     * that sets a cookie may have begun a session, and so is one visitor's unless it says that it is public.
     */
    private static boolean isShareable(Reply reply) {
        Set<String> directives = words(reply, "Cache-Control");
        return Collections.disjoint(directives, NOT_FOR_SHARING)
                && !words(reply, "Vary").contains("*")
                && (directives.contains("public") || !reply.headers().contains("Set-Cookie"));
    }

    private static Set<String> words(Reply reply, String header) {
        return reply.headers().getAll(header).stream()
                .flatMap(line -> Stream.of(line.toLowerCase(Locale.ROOT).split("[\\s,;=]+")))
                .collect(Collectors.toSet());
    }
}
