package dev.sluice.pages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.concurrent.Loops;
import dev.sluice.concurrent.ManualTimers;
import dev.sluice.concurrent.flow.Gate;
import dev.sluice.concurrent.reactor.Fiber;
import dev.sluice.pages.memory.PageMemory;
import dev.sluice.pages.upstream.AnswerCache;
import dev.sluice.remote.http.HttpRemote;
import dev.sluice.remote.http.HttpSettings;
import dev.sluice.remote.http.ReplyRules;
import dev.sluice.remote.settings.Endpoint;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.Receiver.Answer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A composer with one remote, {@code shop}, on loopback. No deadline passes unless the test moves time.
 *
 * <p>Unless told otherwise, the shop never answers below {@code slow}, fails below {@code broken}, has nothing below
 * {@code none}, answers {@code products?ids=} for each id but 404, and gives anything else as {@code {"at": target}}.
 */
public final class Shop implements AutoCloseable {
    public static final Duration DEADLINE = Duration.ofSeconds(10);
    public static final int CACHE_SIZE = 1 << 20;

    public final Receiver server = Receiver.start();
    public final ManualTimers timers = new ManualTimers();
    public final HttpRemote remote;
    private final Map<String, Answer> answers = new ConcurrentHashMap<>();
    private final AtomicLong cacheClock = new AtomicLong();
    private final Composer composer;

    public Shop(int maxParallel) {
        this(maxParallel, Set.of(), UnaryOperator.identity());
    }

    public Shop(int maxParallel, Set<String> passHeaders, UnaryOperator<Endpoint> login) {
        server.script(request -> answer(request.target().substring(1)));
        remote = new HttpRemote(
                Loops.TWO,
                new HttpSettings(
                        "shop",
                        login.apply(Endpoint.of(server.url())),
                        HttpSettings.Method.PUT,
                        Optional.empty(),
                        ReplyRules.USUAL,
                        Optional.empty(),
                        passHeaders,
                        RemoteLimits.DEFAULT.withMaxParallel(maxParallel)));
        var cache = new AnswerCache(CACHE_SIZE, Duration.ofMinutes(1), cacheClock::get);
        composer = new Composer(Loops.TWO, Map.of("shop", remote), DEADLINE, cache, timers);
    }

    public static Address at(String target) {
        return Address.of("shop:" + target);
    }

    /** Answers a target with JSON, in which single quotes stand for double ones. */
    public Shop has(String target, String json) {
        return answers(target, Answer.status(200).body(json.replace('\'', '"')));
    }

    public Shop answers(String target, Answer answer) {
        answers.put(target, answer);
        return this;
    }

    public <T> Composed<T> compose(Component<T> page) throws InterruptedException {
        return start(page).await();
    }

    /** The timeout turns a deadlock into a failure. */
    public <T> Fiber<Composed<T>> start(Component<T> page) {
        return start(page, Visitor.ANONYMOUS);
    }

    public <T> Fiber<Composed<T>> start(Component<T> page, Visitor visitor) {
        return start(page, visitor, UnlimitedMemory.forPage());
    }

    public <T> Fiber<Composed<T>> start(Component<T> page, Visitor visitor, PageMemory memory) {
        return Fiber.start(() -> composer.compose(page, visitor, memory)).timeout(Duration.ofMinutes(1));
    }

    /** Moves the cache's clock, and no deadline. */
    public void age(Duration time) {
        cacheClock.addAndGet(time.toNanos());
    }

    /** The targets of all requests so far, without the first slash. */
    public List<String> asked() {
        return server.requests().stream().map(it -> it.target().substring(1)).toList();
    }

    public Gate gate() {
        return remote.throttle().gate();
    }

    /** Fires the timers in order, up to the first that is due at this time or later. */
    public void moveTimeTo(Duration time) {
        while (timers.now().compareTo(time) < 0) {
            assertThat(timers.fireNext()).as("a timer is set").isTrue();
        }
    }

    public static void until(Callable<Boolean> condition) {
        await().atMost(1, TimeUnit.MINUTES).pollInterval(Duration.ofMillis(5)).until(condition);
    }

    @Override
    public void close() {
        remote.close();
        server.close();
    }

    private Answer answer(String target) {
        if (answers.containsKey(target)) {
            return answers.get(target);
        }
        return switch (target.split("[/?]", -1)[0]) {
            case "slow" -> Answer.neverAnswer();
            case "broken" -> Answer.status(500);
            case "none" -> Answer.status(404);
            case "products" -> Answer.status(200).body(products(target.replaceFirst(".*ids=", "")));
            default -> Answer.status(200).body("{\"at\": \"" + target + "\"}");
        };
    }

    /** Backwards, so that a result can be found only by its key. */
    private static String products(String ids) {
        return Stream.of(ids.split(",")).toList().reversed().stream()
                .filter(id -> !id.equals("404"))
                .map(id -> "{\"id\": %s, \"name\": \"product %1$s\"}".formatted(id))
                .collect(Collectors.joining(",", "[", "]"));
    }
}
