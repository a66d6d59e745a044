package dev.sluice.engine.spool;

import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.queue.model.Ids;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The logs that a spool's small bodies share, so that such a body costs no file of its own and only a share of a sync.
 *
 * <p>A log is deleted with its last body. So that a few bodies that stay cannot keep the others on the disk, a log is
 * <em>split</em> some time after its first body has left, or at once while the logs waste too much: each body that is
 * still needed gets a file under the name that it has, and the log goes. As long as a log is there, it alone counts. Safe
 * from any thread.
 */
final class BodyLogs implements AutoCloseable {
    /** The largest body that goes into a log. */
    static final int MAX_BODY = 64 << 10;

    private static final Logger LOG = Logger.getLogger(BodyLogs.class);

    private final Spool spool;
    private final Limits limits;
    private final ScheduledThreadPoolExecutor timer;
    private final ReentrantLock splitting = new ReentrantLock();

    // Guarded by this.
    private final Map<String, BodyLog> logs = new HashMap<>();
    private final Set<BodyLog> wasteful = new HashSet<>();
    private long wastedBytes;
    private @Nullable Open open;

    /** For how long, and in how many bytes altogether, bodies that have left may stay in logs. */
    record Limits(Duration linger, long maxWaste) {
        static final Limits DEFAULT = new Limits(Duration.ofMinutes(1), 64 << 20);
    }

    /** A body that is written, and not yet durable. */
    record Appended(LoggedBody body, LogWriter writer) {
        void sync() throws IOException {
            writer.sync(body.number() + 1);
        }
    }

    private record Open(BodyLog log, LogWriter writer) {}

    BodyLogs(Spool spool, Limits limits) {
        this.spool = spool;
        this.limits = limits;
        timer = new ScheduledThreadPoolExecutor(
                1, Thread.ofPlatform().name("sluice-spool").daemon().factory(), new ThreadPoolExecutor.DiscardPolicy());
        timer.setRemoveOnCancelPolicy(true);
        timer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    /** The body's size has been reserved. */
    synchronized Appended append(@Nullable String caller, byte[] content, int size) throws IOException {
        if (open != null && !open.writer.hasRoom()) {
            seal(open.log);
        }
        if (open == null) {
            String id = Ids.next();
            open = new Open(new BodyLog(id), new LogWriter(spool, id));
            logs.put(id, open.log);
        }
        BodyLog log = open.log;
        LogWriter writer = open.writer;
        try {
            LoggedBody body = writer.append(caller, content, size);
            log.add(body);
            return new Appended(body, writer);
        } finally {
            if (log.isEmpty()) {
                drop(log);
            }
        }
    }

    /** Takes up a log that an earlier process wrote, with those of its bodies that are still needed. */
    void recover(Path file, Function<List<String>, Set<String>> needed) throws IOException {
        List<LoggedBody> bodies = LogFormat.bodiesIn(file);
        List<String> names = bodies.stream().map(LoggedBody::name).toList();
        Set<String> kept = names.isEmpty() ? Set.of() : needed.apply(names);
        var log = new BodyLog(LogFormat.idOf(file));
        synchronized (this) {
            logs.put(log.id(), log);
            for (LoggedBody body : bodies) {
                log.add(body);
                spool.usage().adjust(body.name(), body.size());
            }
            bodies.stream().filter(body -> !kept.contains(body.name())).forEach(body -> remove(log, body));
            if (bodies.isEmpty()) {
                drop(log);
            }
        }
    }

    synchronized boolean has(LoggedBody body) {
        BodyLog log = logs.get(body.log());
        return log != null && log.has(body);
    }

    /** Lets a body go, unless it has gone before. It gives false, and does nothing, if the body's log is no longer there. */
    boolean delete(LoggedBody body) {
        synchronized (this) {
            BodyLog log = logs.get(body.log());
            if (log == null) {
                return false;
            }
            if (log.has(body)) {
                remove(log, body);
            }
        }
        cheapestToSplit().ifPresent(this::split);
        return true;
    }

    /** The logs that are left wait for the next start. */
    @Override
    public void close() {
        timer.shutdownNow();
        try {
            var _ = timer.awaitTermination(5, TimeUnit.SECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        synchronized (this) {
            if (open != null) {
                seal(open.log);
            }
        }
    }

    private void remove(BodyLog log, LoggedBody body) {
        log.remove(body);
        wastedBytes += body.size();
        spool.usage().adjust(body.name(), -body.size());
        if (log.isEmpty()) {
            drop(log);
        } else {
            splitLater(log);
        }
    }

    private void splitLater(BodyLog log) {
        wasteful.add(log);
        log.planSplit(() -> timer.schedule(() -> split(log), limits.linger.toMillis(), TimeUnit.MILLISECONDS));
    }

    private synchronized Optional<BodyLog> cheapestToSplit() {
        return wastedBytes <= limits.maxWaste
                ? Optional.empty()
                : wasteful.stream()
                        .min(Comparator.comparingDouble(log -> log.neededBytes() / (log.wastedBytes() + 1.0)));
    }

    private void split(BodyLog log) {
        splitting.lock();
        try {
            synchronized (this) {
                if (!logs.containsKey(log.id())) {
                    return;
                }
                seal(log);
            }
            copyOut(log);
        } finally {
            splitting.unlock();
        }
    }

    private void copyOut(BodyLog log) {
        List<LoggedBody> copied = List.of();
        try {
            copied = LogFormat.bodiesIn(pathOf(log)).stream().filter(this::has).toList();
            for (LoggedBody body : copied) {
                new LoggedSource(spool, body).copyToOwnFile();
            }
            spool.sync();
            synchronized (this) {
                List<LoggedBody> left =
                        copied.stream().filter(body -> !log.has(body)).toList();
                if (copied.size() - left.size() != log.neededBodies()) {
                    throw new IOException("it is damaged");
                }
                copied = left;
                drop(log);
            }
        } catch (IOException | Rejection e) {
            synchronized (this) {
                if (logs.containsKey(log.id()) && !timer.isShutdown()) {
                    LOG.warnf(
                            "Delivered bodies stay in the spool's %s for now: %s",
                            pathOf(log).getFileName(), e);
                    log.cancelSplit();
                    splitLater(log);
                    wasteful.remove(log);
                }
            }
        }
        copied.forEach(body -> spool.deleteUncounted(body.name()));
    }

    private void seal(BodyLog log) {
        if (open != null && open.log.equals(log)) {
            open.writer.close();
            open = null;
        }
    }

    private void drop(BodyLog log) {
        if (logs.remove(log.id()) != null) {
            seal(log);
            log.cancelSplit();
            wasteful.remove(log);
            wastedBytes -= log.wastedBytes();
            spool.deleteUncounted(log.id() + LogFormat.SUFFIX);
        }
    }

    private Path pathOf(BodyLog log) {
        return spool.path(log.id() + LogFormat.SUFFIX);
    }
}
