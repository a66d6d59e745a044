package dev.sluice.upload.dispatch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.remote.Failure;
import dev.sluice.remote.Remote;
import dev.sluice.remote.Result;
import dev.sluice.upload.queue.Lease;
import dev.sluice.upload.queue.OutboxStore;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jboss.logging.Logger;

/** Delivers the outbox's letters to one remote, in a lane of their own. */
final class Courier {
    private static final Logger LOG = Logger.getLogger(Courier.class);
    private static final int MOST_AT_ONCE = 16;

    /** With the backoff for letters, about three days. */
    private static final int MAX_ATTEMPTS = 110;

    private final Equipment equipment;
    private final OutboxStore outbox;
    private final Lease lease;
    private final Remote remote;
    private final Lane lane;
    private final Loop loop = new Loop("courier", this::step);
    private final Set<Thread> errands = ConcurrentHashMap.newKeySet();
    private volatile boolean lastRound;

    Courier(Equipment equipment, Lease lease, Remote remote) {
        this.equipment = equipment;
        this.outbox = equipment.store().outbox();
        this.lease = lease;
        this.remote = remote;
        this.lane = remote.throttle().gate().lane();
    }

    Loop loop() {
        return loop;
    }

    /** Delivers what is due until the deadline, so that a command which ends leaves no parts behind, and stops. */
    void stop(Deadline deadline) throws InterruptedException {
        lastRound = true;
        loop.wake();
        if (!loop.join(deadline)) {
            loop.stop();
            errands.forEach(Thread::interrupt);
        }
    }

    private Duration step() throws InterruptedException {
        boolean last = lastRound;
        OutboxStore.Due due = outbox.claim(lease, remote.settings().name(), MOST_AT_ONCE);
        if (due.letters().isEmpty()) {
            if (last) {
                loop.stop();
            }
            return due.next() == null
                    ? Loop.UNTIL_WOKEN
                    : Duration.between(equipment.clock().instant(), due.next());
        }
        var settlements = new ConcurrentLinkedQueue<Runnable>();
        for (OutboxStore.Letter letter : due.letters()) {
            errands.add(Thread.ofVirtual().name("sluice-letter").start(() -> settlements.add(deliver(letter))));
        }
        for (Thread errand : errands) {
            errand.join();
        }
        errands.clear();
        settlements.forEach(Runnable::run);
        return Duration.ZERO;
    }

    /** Makes the request, and returns the write that records how it went. */
    private Runnable deliver(OutboxStore.Letter letter) {
        String failure;
        try {
            if (!(send(letter) instanceof Result.Failed<?> failed)) {
                return () -> outbox.remove(lease, letter);
            }
            failure = failed.failure().reason();
        } catch (InterruptedException e) {
            return () -> {};
        } catch (RuntimeException bug) {
            LOG.error("A letter's request ended unexpectedly", bug);
            failure = "an internal error";
        }
        int attempts = letter.attempts() + 1;
        if (attempts >= MAX_ATTEMPTS) {
            LOG.errorf(
                    "Giving up on %s to the remote %s: %s",
                    describe(letter), remote.settings().name(), failure);
            return () -> outbox.remove(lease, letter);
        }
        if (attempts == 1) {
            LOG.warnf(
                    "Trying %s to the remote %s again: %s",
                    describe(letter), remote.settings().name(), failure);
        }
        return () -> outbox.postpone(lease, letter, equipment.clock().instant().plus(Backoff.LETTERS.after(attempts)));
    }

    private Result<?> send(OutboxStore.Letter letter) throws InterruptedException {
        return switch (letter.content()) {
            case OutboxStore.Webhook(String eventId, String json)
            when remote instanceof Remote.Webhooks hooks ->
                hooks.post(letter.path(), eventId, json.getBytes(UTF_8), lane);
            case OutboxStore.Abort(String uploadId)
            when remote instanceof Remote.Multipart parts -> parts.abort(letter.path(), uploadId, lane);
            default -> new Result.Failed<>(new Failure.Hopeless("the remote is now of another type"));
        };
    }

    private static String describe(OutboxStore.Letter letter) {
        return switch (letter.content()) {
            case OutboxStore.Webhook webhook -> "the webhook " + webhook.eventId();
            case OutboxStore.Abort _ -> "the abort of an unfinished upload";
        };
    }
}
