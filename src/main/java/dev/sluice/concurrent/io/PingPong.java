package dev.sluice.concurrent.io;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sluice.concurrent.flow.Flow;
import dev.sluice.concurrent.flow.Task;
import dev.sluice.concurrent.io.SocketEvent.Closed;
import dev.sluice.concurrent.io.SocketEvent.Read;
import dev.sluice.concurrent.io.SocketEvent.Written;
import dev.sluice.concurrent.reactor.Fibers;
import java.io.EOFException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;

/**
 * Pairs of actors that send each other "ping" and "pong" over loopback TCP, and are all replaced every round: a test of
 * a back end under connection churn.
 */
public final class PingPong {
    private static final byte[] PING = "ping".getBytes(US_ASCII);
    private static final byte[] PONG = "pong".getBytes(US_ASCII);
    private static final int CONNECTING_AT_ONCE = 256;
    private static final long TIMEOUT_SECONDS = 30;

    /** How many pings and pongs were received, and how many sockets (two a pair) were opened and closed. */
    public record Score(long pings, long pongs, long opened, long closed) {}

    private final Selector selector;
    private final LongAdder pings = new LongAdder();
    private final LongAdder pongs = new LongAdder();
    private final LongAdder opened = new LongAdder();
    private final LongAdder closed = new LongAdder();

    /** A game on a selector, which stays the caller's to close. */
    public PingPong(Selector selector) {
        this.selector = selector;
    }

    /**
     * Plays one round on the calling fiber. It connects the pairs, waits until each has had a pong, lets them play on
     * for {@code rally}, and then stops their parent, which closes every socket. A back end that stalls for 30
     * seconds fails the round with a {@link TimeoutException} as the cause.
     */
    public void playRound(int pairs, Duration rally) throws InterruptedException {
        Actor<Boolean> round = Actor.spawn(_ -> _ -> {});
        var loopback = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);
        var accepted = new Semaphore(0);
        Server server = awaitInTime(selector.listen(loopback, socket -> {
            join(round, socket, PONG, pings);
            accepted.release();
        }));
        try {
            // Nobody pings until all are connected, or the first pairs would keep the selector from the last.
            List<Player> pingers = connect(round, server, accepted, pairs);
            pingers.forEach(Player::hit);
            var answers = pingers.stream().map(player -> player.answered).toArray(CompletableFuture<?>[]::new);
            awaitInTime(CompletableFuture.allOf(answers).thenApply(_ -> true));
            Fibers.sleep(rally);
        } finally {
            var _ = server.close();
            round.stop();
        }
        awaitInTime(round.ended());
        awaitInTime(selector.settle());
    }

    /** The score of all rounds so far. */
    public Score score() {
        return new Score(pings.sum(), pongs.sum(), opened.sum(), closed.sum());
    }

    private List<Player> connect(Actor<Boolean> round, Server server, Semaphore accepted, int pairs)
            throws InterruptedException {
        List<Task<Player>> joining = new ArrayList<>();
        try (var flow = Flow.failFast(CONNECTING_AT_ONCE)) {
            for (int pair = 0; pair < pairs; pair++) {
                joining.add(flow.add(() -> connectOne(round, server, accepted)));
            }
            flow.await();
        }
        return joining.stream().map(task -> task.result().join()).toList();
    }

    private Player connectOne(Actor<Boolean> round, Server server, Semaphore accepted)
            throws InterruptedException, TimeoutException {
        // An interrupt cancels only the copy, so a socket that comes late still joins the round, which closes it.
        Player player = awaitInTime(selector.connect(server.address())
                .thenApply(socket -> join(round, socket, PING, pongs))
                .copy());
        // The kernel connects before the server accepts. On io_uring, connects would run ahead and fill the backlog.
        if (!accepted.tryAcquire(TIMEOUT_SECONDS, TimeUnit.SECONDS)) {
            throw new TimeoutException("No connection was accepted for " + TIMEOUT_SECONDS + " s");
        }
        return player;
    }

    private Player join(Actor<Boolean> round, Socket socket, byte[] word, LongAdder heard) {
        opened.increment();
        // As a child, so that the round does not end before the count is right.
        round.adopt(new Actor.Child(() -> {}, socket.closed().thenRun(closed::increment)));
        var player = new CompletableFuture<Player>();
        round.<SocketEvent>spawnChild(self -> {
            player.complete(new Player(self, socket, word, heard));
            return player.join();
        });
        return player.join();
    }

    /** The timer is not the selector's, so it fires even if the selector's thread is stuck. */
    private static <T> T awaitInTime(CompletableFuture<T> future) throws InterruptedException {
        return Fibers.await(future.orTimeout(TIMEOUT_SECONDS, TimeUnit.SECONDS));
    }

    private static final class Player implements Actor.Behavior<SocketEvent> {
        final CompletableFuture<Boolean> answered = new CompletableFuture<>();
        private final Actor<SocketEvent> self;
        private final Controller controller;
        private final byte[] word;
        private final LongAdder heard;
        private int unanswered;

        Player(Actor<SocketEvent> self, Socket socket, byte[] word, LongAdder heard) {
            this.self = self;
            this.controller = Controller.spawn(self, socket, Function.identity());
            this.word = word;
            this.heard = heard;
        }

        void hit() {
            controller.write(word);
        }

        @Override
        public void receive(SocketEvent event) {
            switch (event) {
                case Read(var bytes) -> {
                    for (unanswered += bytes.length(); unanswered >= word.length; unanswered -= word.length) {
                        heard.increment();
                        answered.complete(true);
                        hit();
                    }
                }
                case Written _ -> {}
                case Closed(var error) -> {
                    answered.completeExceptionally(error.orElseGet(() -> new EOFException("The other player left")));
                    self.stop();
                }
            }
        }
    }
}
