package dev.sluice.web;

import dev.sluice.app.Application;
import dev.sluice.engine.dispatch.TransferCounters;
import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.queue.model.Backlog;
import dev.sluice.remote.limit.RemoteStatus;
import dev.sluice.remote.limit.RequestReport;
import dev.sluice.remote.limit.Throttle;
import dev.sluice.web.memory.MemoryBudget;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;

/** The {@code sluice_*} metrics. Their only labels are a remote's name and an outcome, so their number is fixed. */
@Singleton
class Metrics {
    /** All the gauges of one scrape share one look at the store. */
    private static final Duration FRESH = Duration.ofSeconds(1);

    private static final Duration[] BUCKETS = LongStream.of(
                    5, 10, 25, 50, 100, 250, 500, 1000, 2500, 10_000, 60_000, 600_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final MeterRegistry registry;
    private final Application application;
    private final MemoryBudget budget;
    private Optional<List<Backlog>> backlogs = Optional.empty();
    private long staleAt = System.nanoTime();

    Metrics(MeterRegistry registry, Application application, MemoryBudget budget) {
        this.budget = budget;
        this.registry = registry;
        this.application = application;
    }

    void register(@Observes StartupEvent event) {
        gauge(
                "sluice.spool.bytes",
                "Size of the bodies in this node's spool",
                Tags.empty(),
                application.engine()::spoolSize);
        gauge("sluice.request.memory.bytes", "Memory that requests have reserved", Tags.empty(), budget::used);
        gauge("sluice.request.memory.max.bytes", "Memory that requests may reserve", Tags.empty(), budget::capacity);
        application.remotes().forEach((name, remote) -> {
            Tags tags = Tags.of("remote", name);
            queue(name, tags);
            slots(remote.throttle(), tags);
            requests(remote.throttle(), tags);
            files(application.engine().remotes().totals(name), tags);
        });
    }

    /** The registry outlives a reload in dev mode, and would go on reading the engine that has stopped. */
    void unregister(@Observes ShutdownEvent event) {
        registry.getMeters().stream()
                .filter(meter -> meter.getId().getName().startsWith("sluice."))
                .forEach(registry::remove);
    }

    private void queue(String remote, Tags tags) {
        gauge("sluice.queue.files", "Files yet to be delivered", tags, () -> backlog(remote, Backlog::files));
        gauge("sluice.queue.bytes", "Bytes yet to be delivered", tags, () -> backlog(remote, Backlog::bytes));
        gauge(
                "sluice.queue.age.seconds",
                "Longest wait among the files that are next in turn",
                tags,
                () -> backlog(remote, Metrics::age));
    }

    private void slots(Throttle throttle, Tags tags) {
        gauge(
                "sluice.slots.active",
                "Requests that this node has open",
                tags,
                () -> throttle.status().active());
        gauge(
                "sluice.slots.working.limit",
                "Requests that the remote takes now",
                tags,
                () -> throttle.status().workingLimit());
        gauge(
                "sluice.slots.max.parallel",
                "The remote's limit",
                tags,
                () -> throttle.status().maxParallel());
        gauge(
                "sluice.remote.held",
                "1 while nothing but probes is sent to the remote",
                tags,
                () -> throttle.status().state() == RemoteStatus.State.HELD ? 1 : 0);
    }

    private void requests(Throttle throttle, Tags tags) {
        Timer latency = Timer.builder("sluice.request.duration")
                .description("How long requests held their slots")
                .serviceLevelObjectives(BUCKETS)
                .tags(tags)
                .register(registry);
        Counter sent = Counter.builder("sluice.sent.bytes")
                .description("Bytes sent, those of failed requests included")
                .tags(tags)
                .register(registry);
        var counters = new EnumMap<RequestReport.Outcome, Counter>(RequestReport.Outcome.class);
        for (var outcome : RequestReport.Outcome.values()) {
            counters.put(
                    outcome,
                    Counter.builder("sluice.requests")
                            .description("Requests, by how they ended")
                            .tags(tags.and("outcome", outcome.label()))
                            .register(registry));
        }
        throttle.onRequest(report -> {
            latency.record(report.duration());
            sent.increment((double) report.bytes());
            Objects.requireNonNull(counters.get(report.outcome())).increment();
        });
    }

    private void files(TransferCounters totals, Tags tags) {
        String ended = "Files, by how they ended";
        count("sluice.files", ended, tags.and("outcome", "done"), totals, TransferCounters::done);
        count("sluice.files", ended, tags.and("outcome", "skipped"), totals, TransferCounters::skipped);
        count("sluice.files", ended, tags.and("outcome", "failed"), totals, TransferCounters::failed);
        count(
                "sluice.retries",
                "Tries that went wrong and are to be repeated",
                tags,
                totals,
                TransferCounters::retries);
        count("sluice.delivered.bytes", "Size of the files delivered", tags, totals, TransferCounters::bytes);
    }

    private void gauge(String name, String description, Tags tags, Supplier<Number> value) {
        Gauge.builder(name, value).description(description).tags(tags).register(registry);
    }

    private void count(
            String name,
            String description,
            Tags tags,
            TransferCounters totals,
            ToDoubleFunction<TransferCounters> value) {
        FunctionCounter.builder(name, totals, value)
                .description(description)
                .tags(tags)
                .register(registry);
    }

    /** Not a number while the store is away: zero would pass for a drained queue. */
    private synchronized double backlog(String remote, ToDoubleFunction<Backlog> figure) {
        if (System.nanoTime() - staleAt >= 0) {
            backlogs = readBacklogs();
            staleAt = System.nanoTime() + FRESH.toNanos();
        }
        return backlogs.map(all -> all.stream()
                        .filter(backlog -> backlog.remote().equals(remote))
                        .mapToDouble(figure)
                        .sum())
                .orElse(Double.NaN);
    }

    private Optional<List<Backlog>> readBacklogs() {
        try {
            return application.engine().ready()
                    ? Optional.of(application.engine().remotes().backlogs())
                    : Optional.empty();
        } catch (Rejection _) {
            return Optional.empty();
        }
    }

    private static double age(Backlog backlog) {
        Instant since = backlog.since();
        return since == null
                ? 0
                : Math.max(0, Duration.between(since, Instant.now()).toMillis() / 1000.0);
    }
}
