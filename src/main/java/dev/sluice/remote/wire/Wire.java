package dev.sluice.remote.wire;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Result;
import dev.sluice.remote.check.Step;
import dev.sluice.remote.limit.Permit;
import dev.sluice.remote.limit.Throttle;
import dev.sluice.remote.settings.Endpoint;
import dev.sluice.remote.settings.Proxies;
import dev.sluice.remote.trace.OpenSpan;
import dev.sluice.remote.trace.Tracing;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** Sends requests to one endpoint, each in a slot of the remote's throttle. Safe from any fiber. */
public final class Wire implements AutoCloseable {
    private static final int MAX_REDIRECTS = 3;
    private static final Set<String> WITH_BODY = Set.of("PUT", "POST");
    private static final Set<Integer> INCONCLUSIVE = Set.of(400, 401, 403, 503);

    /** A longer body is not sent only to be answered with a challenge. */
    private static final int MAX_BODY_ON_TRIAL = 256 << 10;

    private static final Credentials ANONYMOUS = (_, _) -> {};

    private final Endpoint endpoint;
    private final Throttle throttle;
    private final Credentials credentials;
    private final Connections connections;
    private final FailureClassifier failures;
    private final String authority;
    private final String root;

    /** The proxy that gets each request itself, since there is no TLS to tunnel. */
    private final Optional<Proxies.Proxy> forwarder;

    /** Makes a request the remote's own. */
    public interface Credentials {
        /**
         * Adds to the headers, whose names are compared without regard to case. Called on the fiber, after it has its
         * slot, so a signature is never stale.
         */
        void addTo(Map<String, String> headers, Request request) throws FailureException, InterruptedException;

        /** What serves one request and its repeats, for credentials that keep something between them. */
        default Credentials forRequest() {
            return this;
        }

        /** Hears each answer, and says whether the request is to go again with what that has taught. Not for ever. */
        default boolean repeatsAfter(Reply reply) {
            return false;
        }

        /** Whether the server has to answer with a challenge first. */
        default boolean needsChallenge() {
            return false;
        }
    }

    /** A wire whose requests carry the endpoint's headers. */
    public Wire(Vertx vertx, Endpoint endpoint, Throttle throttle) {
        this(vertx, endpoint, throttle, (headers, _) -> {
            endpoint.headers().forEach((name, value) -> headers.put(name, value.reveal()));
        });
    }

    /** A wire that leaves the endpoint's headers to the credentials. */
    public Wire(Vertx vertx, Endpoint endpoint, Throttle throttle, Credentials credentials) {
        this.endpoint = endpoint;
        this.throttle = throttle;
        this.credentials = credentials;
        connections = new Connections(vertx, endpoint, throttle);
        failures = new FailureClassifier(endpoint);
        authority = endpoint.authority();
        root = endpoint.root();
        forwarder = endpoint.proxy().filter(_ -> !endpoint.secure());
    }

    /** The target for a path below the endpoint, or for the empty path, the endpoint's URL as it was written. */
    public String target(String path) {
        String own = endpoint.url().getRawPath();
        return withQuery(path.isEmpty() && !own.isEmpty() ? own : root + SdkHttpUtils.urlEncodeIgnoreSlashes(path));
    }

    /** Adds the endpoint's own query, if it has one, to a target. */
    public String withQuery(String target) {
        String query = endpoint.url().getRawQuery();
        return query == null ? target : target + (target.contains("?") ? "&" : "?") + query;
    }

    public Throttle throttle() {
        return throttle;
    }

    public FailureClassifier failures() {
        return failures;
    }

    /**
     * Waits for a slot, makes the request, and tells the throttle what the judge made of the answer. Within that slot it
     * follows a 307 or 308 on the same server, answers a challenge, and tries once more if a connection that had been idle turns out dead.
     */
    public <T> Result<T> send(Request request, Lane lane, Function<Reply, Result<T>> classify)
            throws InterruptedException {
        return send(request, lane, _ -> {}, classify);
    }

    /** As {@link #send(Request, Lane, Function)}, with headers that are added only when the wait for a slot is over. */
    public <T> Result<T> send(
            Request request, Lane lane, Consumer<Map<String, String>> lateHeaders, Function<Reply, Result<T>> classify)
            throws InterruptedException {
        return send(request, lane, credentials, lateHeaders, _ -> {}, classify);
    }

    /** As {@link #send(Request, Lane, Function)}, and tells of the steps. The last that it tells of is where it ended. */
    public <T> Result<T> trace(Request request, Lane lane, Consumer<Step> steps, Function<Reply, Result<T>> classify)
            throws InterruptedException {
        return send(request, lane, credentials, _ -> {}, steps, classify);
    }

    /** The status that a request gets without the credentials and the endpoint's headers. */
    public Result<Integer> statusForStranger(Request request, Lane lane) throws InterruptedException {
        return send(request, lane, ANONYMOUS, _ -> {}, _ -> {}, reply -> new Result.Ok<>(reply.status()));
    }

    @Override
    public void close() {
        connections.close();
    }

    private <T> Result<T> send(
            Request request,
            Lane lane,
            Credentials of,
            Consumer<Map<String, String>> lateHeaders,
            Consumer<Step> steps,
            Function<Reply, Result<T>> classify)
            throws InterruptedException {
        try (Permit permit = throttle.admit(lane)) {
            request.body().admitted();
            Credentials login = of.forRequest();
            if (login.needsChallenge() && request.body().length() > MAX_BODY_ON_TRIAL) {
                var head = new Request("HEAD", request.target());
                answerOfServer(exchange(head, headersOf(head, ANONYMOUS), permit, false))
                        .ifPresent(login::repeatsAfter);
                permit.again();
            }
            boolean fresh = false;
            for (int redirects = 0; ; permit.again()) {
                Map<String, String> headers;
                try {
                    headers = headersOf(request, login);
                } catch (FailureException noCredentials) {
                    steps.accept(Step.LOGIN);
                    return permit.report(noCredentials.result());
                }
                lateHeaders.accept(headers);
                Exchange.Ending ending = exchange(request, headers, permit, fresh);
                fresh = ending instanceof Exchange.Broken broken && broken.reused();
                boolean challenged =
                        answerOfServer(ending).map(login::repeatsAfter).orElse(false);
                Optional<String> elsewhere = redirects < MAX_REDIRECTS ? redirect(request, ending) : Optional.empty();
                if (elsewhere.isPresent()) {
                    request = request.to(elsewhere.get());
                    redirects++;
                } else if (!fresh && !challenged) {
                    steps.accept(failures.stepOf(ending));
                    return conclude(request, ending, permit, classify);
                }
            }
        } catch (FailureException ours) {
            return ours.result();
        }
    }

    private Optional<Reply> answerOfServer(Exchange.Ending ending) {
        return ending instanceof Exchange.Answered(Reply reply)
                        && failures.ofProxy(reply).isEmpty()
                ? Optional.of(reply)
                : Optional.empty();
    }

    private Map<String, String> headersOf(Request request, Credentials login)
            throws FailureException, InterruptedException {
        var headers = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
        headers.put("Host", authority);
        headers.putAll(request.headers());
        login.addTo(headers, request);
        forwarder
                .flatMap(Proxies.Proxy::authorization)
                .ifPresent(it -> headers.put("Proxy-Authorization", it.reveal()));
        headers.putIfAbsent("User-Agent", "Sluice");
        if (request.body().length() > 0 || WITH_BODY.contains(request.method())) {
            headers.put("Content-Length", Long.toString(request.body().length()));
        }
        return headers;
    }

    private Exchange.Ending exchange(Request request, Map<String, String> headers, Permit permit, boolean fresh)
            throws InterruptedException, FailureException {
        try (OpenSpan span = Tracing.request(request.method())) {
            span.set("http.request.method", request.method())
                    .set("server.address", endpoint.host())
                    .set("server.port", endpoint.port())
                    .set("http.request.body.size", request.body().length());
            String traceparent = Tracing.traceparent();
            if (traceparent != null) {
                headers.putIfAbsent(Tracing.HEADER, traceparent);
            }
            Exchange.Ending ending = transmit(request, headers, permit, fresh);
            if (ending instanceof Exchange.Answered(Reply reply)) {
                span.set("http.response.status_code", reply.status());
                if (reply.status() >= 400) {
                    span.fail(Integer.toString(reply.status()));
                }
            } else {
                span.fail(ending.getClass().getSimpleName());
            }
            return ending;
        }
    }

    private Exchange.Ending transmit(Request request, Map<String, String> headers, Permit permit, boolean fresh)
            throws InterruptedException, FailureException {
        byte[] inMemory = request.body().inMemory();
        permit.clear(inMemory == null ? 0 : inMemory.length);
        Request sent = forwarder.isPresent() ? request.to("http://" + authority + request.target()) : request;
        var exchange =
                new Exchange(connections, fresh ? null : connections.takeIdle(), throttle, sent, headers, inMemory);
        exchange.start();
        try {
            if (inMemory == null && Fibers.await(exchange.ready)) {
                request.body().stream(throttle.chunkSize(), (chunk, length, last) -> {
                    permit.clear(length);
                    return Fibers.await(exchange.write(chunk, length, last));
                });
            }
            Optional<Reply> unwanted =
                    request.sink() == null ? Optional.empty() : receive(exchange, request.sink(), permit);
            return unwanted.isPresent() ? new Exchange.Answered(unwanted.get()) : Fibers.await(exchange.ended.copy());
        } finally {
            if (!exchange.ended.isDone()) {
                permit.keepUntil(exchange.ended);
                awaitDespiteInterrupts(exchange.cancel());
            }
        }
    }

    /** Passes a streamed answer to its sink, and gives its head if the sink wants no more of it. */
    @SuppressWarnings("deprecation") // Vert.x 4 has no other way to a buffer's bytes without a copy.
    private static Optional<Reply> receive(Exchange exchange, ReplySink sink, Permit permit)
            throws InterruptedException, FailureException {
        ReplyStream.Batch batch;
        do {
            batch = Fibers.await(exchange.read());
            for (Buffer chunk : batch.chunks()) {
                Reply head = Objects.requireNonNull(batch.head());
                permit.received(chunk.length());
                if (!sink.write(head, chunk.getByteBuf().nioBuffer())) {
                    return Optional.of(head);
                }
            }
        } while (!batch.last());
        return Optional.empty();
    }

    private <T> Result<T> conclude(
            Request request, Exchange.Ending ending, Permit permit, Function<Reply, Result<T>> classify) {
        return switch (ending) {
            case Exchange.Answered(Reply reply) -> {
                Result<T> result = failures.ofProxy(reply)
                        .<Result<T>>map(Result.Failed::new)
                        .orElseGet(() -> classify.apply(reply));
                if (result instanceof Result.Failed<T>(Failure.OfRemote _)) {
                    yield permit.report(result, reply.retryAfter(Instant.now()));
                }
                // A refusal that the caller puts up with must end no outage. S3 denies a HEAD alike for a missing
                // key and for wrong credentials, and a page may go on without a call.
                if (result instanceof Result.Ok<T> && INCONCLUSIVE.contains(reply.status())) {
                    permit.reportInconclusive();
                    yield result;
                }
                if (reply.ok()) {
                    request.body().delivered();
                }
                yield permit.report(result);
            }
            case Exchange.Unreachable(Throwable cause) ->
                permit.report(new Result.Failed<>(failures.unreachable(cause)));
            case Exchange.Broken broken -> permit.report(new Result.Failed<>(failures.broken(broken.cause())));
            case Exchange.Stalled(Duration after) -> permit.report(new Result.Failed<>(failures.stalled(after)));
            case Exchange.Withdrawn() -> new Result.Failed<>(Throttle.LEASE_LOST);
        };
    }

    /** Other redirects turn a PUT into a GET, and another server must not see our credentials. */
    private Optional<String> redirect(Request request, Exchange.Ending ending) {
        if (!(ending instanceof Exchange.Answered(Reply reply))
                || (reply.status() != 307 && reply.status() != 308)
                || reply.header("Location").isEmpty()) {
            return Optional.empty();
        }
        try {
            URI from = URI.create(endpoint.url().getScheme() + "://" + authority + request.target());
            Endpoint to = Endpoint.of(from.resolve(reply.header("Location")).toString());
            if (to.secure() != endpoint.secure() || !to.authority().equals(authority)) {
                return Optional.empty();
            }
            String path = to.url().getRawPath().isEmpty() ? "/" : to.url().getRawPath();
            String query = to.url().getRawQuery();
            return Optional.of(query == null ? withQuery(path) : path + "?" + query);
        } catch (IllegalArgumentException notAUrl) {
            return Optional.empty();
        }
    }

    private static void awaitDespiteInterrupts(CompletableFuture<Boolean> stopped) {
        boolean interrupted = false;
        while (!stopped.isDone()) {
            try {
                Fibers.await(stopped.copy());
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
