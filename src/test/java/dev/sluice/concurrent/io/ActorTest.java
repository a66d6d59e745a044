package dev.sluice.concurrent.io;

import static dev.sluice.concurrent.reactor.Fibers.await;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.concurrent.io.SocketEvent.Closed;
import dev.sluice.concurrent.io.SocketEvent.Read;
import dev.sluice.concurrent.io.SocketEvent.Written;
import dev.sluice.testing.OnFiber;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(OnFiber.class)
class ActorTest {
    private sealed interface Message {}

    private record Say(String line) implements Message {}

    private record Heard(SocketEvent event) implements Message {}

    private final Selector selector = Selector.open(Backend.NIO);

    @AfterEach
    void close() {
        selector.close();
    }

    @Test
    void linesToldToOneActorReachTheOtherInOrderBeforeItsSocketCloses(@TempDir Path folder) throws Exception {
        Pair pair = Pair.connect(selector, UnixDomainSocketAddress.of(folder.resolve("s")));
        var read = new StringBuilder();
        var written = new AtomicLong();
        var allWritten = new CompletableFuture<Boolean>();
        Function<Socket, Actor<Message>> state = socket -> Actor.spawn(self -> {
            Controller controller = Controller.spawn(self, socket, Heard::new);
            return message -> {
                assertThat(Thread.currentThread().isVirtual()).isTrue();
                switch (message) {
                    case Say(String line) -> controller.send(line.getBytes(US_ASCII));
                    case Heard(Read(var bytes)) -> read.append(bytes.toString(US_ASCII));
                    case Heard(Written(long count)) -> {
                        if (written.addAndGet(count) == 21) {
                            allWritten.complete(true);
                        }
                    }
                    case Heard(Closed _) -> self.stop();
                }
            };
        });
        Actor<Message> first = state.apply(pair.left());
        Actor<Message> second = state.apply(pair.right());

        IntStream.rangeClosed(1, 3).forEach(line -> first.tell(new Say("Line " + line + "\n")));
        await(allWritten);
        first.stop();

        await(first.ended());
        await(second.ended());
        assertThat(read).hasToString("Line 1\nLine 2\nLine 3\n");
        assertThat(first.tell(new Say("too late"))).isFalse();
    }

    @Test
    void aGrandparentThatFailsClosesTheSocket() throws Exception {
        Pair pair = Pair.connect(selector, Pair.LOOPBACK);
        Actor<Integer> grandparent =
                Actor.spawn(_ -> number -> assertThat(1 / number).isOne());
        Actor<SocketEvent> parent = grandparent.spawnChild(self -> {
            Controller.spawn(self, pair.left(), Function.identity());
            return _ -> {};
        });

        grandparent.tell(0);

        assertThatThrownBy(() -> await(grandparent.ended())).isInstanceOf(ArithmeticException.class);
        await(parent.ended());
        assertThat(pair.left().closed()).isDone();
    }

    @Test
    void stoppingTheControllerClosesTheSocketAndTellsTheParent() throws Exception {
        Pair pair = Pair.connect(selector, Pair.LOOPBACK);
        var heard = new CompletableFuture<SocketEvent>();
        Actor<SocketEvent> parent = Actor.spawn(_ -> heard::complete);

        Controller.spawn(parent, pair.left(), Function.identity()).stop();

        assertThat(await(heard)).isInstanceOf(Closed.class);
        assertThat(parent.ended()).isNotDone();
    }

    @Test
    void anActorThatLagsHoldsBackItsPeerAndLosesNothing() throws Exception {
        Pair pair = Pair.connect(selector, Pair.LOOPBACK);
        var mayRead = new CompletableFuture<Boolean>();
        var read = new AtomicLong();
        Actor<SocketEvent> slow = Actor.spawn(self -> {
            Controller.spawn(self, pair.right(), Function.identity());
            return event -> {
                await(mayRead);
                switch (event) {
                    case Read(var bytes) -> read.addAndGet(bytes.length());
                    case Written _, Closed _ -> self.stop();
                }
            };
        });
        long sent = 0;
        // Each connection made is a lap of the selector, in which it would have emptied the queue if it could.
        for (int refusals = 0; refusals < 20; ) {
            if (selector.write(pair.left(), new byte[1 << 16])) {
                sent += 1 << 16;
                refusals = 0;
                assertThat(sent).isLessThan(128L << 20);
            } else {
                refusals++;
                Pair.connect(selector, Pair.LOOPBACK);
            }
        }

        mayRead.complete(true);
        await(selector.remove(pair.left()));

        await(slow.ended());
        assertThat(read).hasValue(sent);
    }

    @Test
    void theMailboxIsBoundedAndStopComesAfterWhatIsInIt() throws Exception {
        var busy = new CompletableFuture<Boolean>();
        var proceed = new CompletableFuture<Boolean>();
        var seen = new ArrayList<Integer>();
        Actor<Integer> actor = Actor.spawn(_ -> number -> {
            busy.complete(true);
            await(proceed);
            seen.add(number);
        });
        actor.tell(0);
        await(busy);

        long accepted = IntStream.rangeClosed(1, 20_000).filter(actor::tell).count();
        actor.stop();
        proceed.complete(true);

        await(actor.ended());
        assertThat(accepted).isEqualTo(Actor.MAILBOX_SIZE);
        assertThat(seen).hasSize(Actor.MAILBOX_SIZE + 1).isSorted();
    }

    @Test
    void cancellingInterruptsAnActorThatIsStuck() {
        Actor<Integer> actor = Actor.spawn(_ -> _ -> await(new CompletableFuture<Boolean>()));
        actor.tell(1);

        actor.cancel();

        assertThatThrownBy(() -> await(actor.ended())).isInstanceOf(CancellationException.class);
    }
}
