package dev.sluice.concurrent.io;

import static dev.sluice.concurrent.reactor.Fibers.await;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.concurrent.reactor.Fiber;
import dev.sluice.testing.OnFiber;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** What every back end must do, on every kind of socket that it has. */
@ExtendWith(OnFiber.class)
@ParameterizedClass
@CsvSource({"NIO, false", "NIO, true", "EPOLL, false", "EPOLL, true", "IO_URING, false"})
class SelectorTest {
    private static class Recorder implements Listener {
        final ByteArrayOutputStream read = new ByteArrayOutputStream();
        final AtomicLong written = new AtomicLong();
        final List<Throwable> errors = new CopyOnWriteArrayList<>();
        final CompletableFuture<String> closedOn = new CompletableFuture<>();

        @Override
        public void onRead(byte[] bytes) {
            read.writeBytes(bytes);
        }

        @Override
        public void onWrite(int count) {
            written.addAndGet(count);
        }

        @Override
        public void onError(Throwable error) {
            errors.add(error);
        }

        @Override
        public void onClose() {
            closedOn.complete(Thread.currentThread().getName());
        }
    }

    private final Backend backend;
    private final boolean unix;
    private final Recorder left = new Recorder();
    private final Recorder right = new Recorder();
    private Selector selector;
    private SocketAddress address;

    SelectorTest(Backend backend, boolean unix) {
        this.backend = backend;
        this.unix = unix;
    }

    @BeforeEach
    void open(@TempDir Path folder) {
        assumeTrue(
                backend.whyUnavailable().isEmpty(),
                () -> backend.whyUnavailable().orElseThrow());
        selector = Selector.open(backend);
        address = unix ? UnixDomainSocketAddress.of(folder.resolve("s")) : Pair.LOOPBACK;
    }

    @AfterEach
    void close() {
        if (selector != null) {
            selector.close();
        }
    }

    @Test
    void oneEndHearsWhatTheOtherWroteAndThenThatItClosed() throws Exception {
        Pair pair = Pair.connect(selector, address);
        selector.add(pair.left(), left);
        selector.add(pair.right(), right);

        assertThat(selector.write(pair.left(), "Hi from reactor1".getBytes(US_ASCII)))
                .isTrue();
        await(selector.remove(pair.left()));

        assertThat(await(right.closedOn)).startsWith("selector-" + backend);
        assertThat(right.read.toString(US_ASCII)).isEqualTo("Hi from reactor1");
        assertThat(left.written).hasValue(16);
        assertThat(left.closedOn).isDone();
        assertThat(right.errors).isEmpty();
        assertThat(selector.write(pair.left(), new byte[1])).isFalse();
    }

    @Test
    void aPeerThatDoesNotReadFillsTheQueueAndLaterGetsEveryByteInOrder() throws Exception {
        Pair pair = Pair.connect(selector, address);
        selector.add(pair.left(), left);
        byte[] all = new byte[32 << 20];
        new Random(1).nextBytes(all);
        int piece = 1 << 15;
        int accepted = 0;
        while (selector.write(pair.left(), Arrays.copyOfRange(all, accepted, accepted + piece))) {
            accepted += piece;
            assertThat(accepted - left.written.get()).isLessThanOrEqualTo(Selector.MAX_QUEUED_BYTES + piece);
        }
        int resumeAt = accepted;
        var writer = Fiber.start(() -> {
            for (int at = resumeAt; at < all.length; at += piece) {
                selector.send(pair.left(), Arrays.copyOfRange(all, at, at + piece));
            }
            return await(selector.remove(pair.left()));
        });

        selector.add(pair.right(), right);

        writer.await();
        await(right.closedOn);
        assertThat(Arrays.mismatch(right.read.toByteArray(), all)).isEqualTo(-1);
        assertThat(left.written).hasValue(all.length);
    }

    @Test
    void aWriterWhosePeerGoesAwayIsToldOfOneErrorAndReleased() throws Exception {
        Pair pair = Pair.connect(selector, address);
        selector.add(pair.left(), left);
        selector.write(pair.left(), new byte[32 << 20]);
        var writer = Fiber.start(() -> {
            selector.send(pair.left(), new byte[1]);
            await(left.closedOn);
            selector.send(pair.left(), new byte[1]);
            return true;
        });

        await(selector.remove(pair.right()));

        assertThatThrownBy(writer::await).hasCauseInstanceOf(ClosedChannelException.class);
        assertThat(left.errors).singleElement().isInstanceOf(IOException.class);
    }

    @Test
    void noWriteIsAcceptedOnceTheListenerHasHeardOfTheClose() throws Exception {
        Pair pair = Pair.connect(selector, address);
        var accepted = new CompletableFuture<Boolean>();
        selector.add(pair.left(), new Recorder() {
            @Override
            public void onClose() {
                accepted.complete(selector.write(pair.left(), new byte[1]));
            }
        });

        await(selector.remove(pair.right()));

        assertThat(await(accepted)).isFalse();
    }

    @Test
    void aListenerThatThrowsLosesItsOwnSocketOnly() throws Exception {
        Pair pair = Pair.connect(selector, address);
        var broken = new Recorder() {
            @Override
            public void onRead(byte[] bytes) {
                throw new ArithmeticException();
            }
        };
        selector.add(pair.right(), broken);
        selector.write(pair.left(), new byte[1]);

        await(broken.closedOn);

        assertThat(broken.errors).singleElement().isInstanceOf(ArithmeticException.class);
        assertThatThrownBy(() -> selector.add(pair.right(), right)).hasMessageContaining("added already");
        selector.add(pair.left(), left);
        await(left.closedOn);
    }

    @Test
    void connectingToAServerThatHasClosedFails() throws Exception {
        Server server = await(selector.listen(address, _ -> {}));
        await(server.close());

        // The kernel may finish closing a moment later, and accept a connection that it then resets.
        Awaitility.await()
                .untilAsserted(() -> assertThatThrownBy(selector.connect(server.address())::join)
                        .hasCauseInstanceOf(IOException.class));
    }

    @Test
    void anAddressThatIsTakenIsRefusedAndStaysItsOwners() throws Exception {
        var accepted = new CompletableFuture<Socket>();
        Server owner = await(selector.listen(address, accepted::complete));

        assertThatThrownBy(() -> await(selector.listen(owner.address(), _ -> {})))
                .hasCauseInstanceOf(IOException.class)
                .hasMessageContaining("Address already in use");

        await(selector.connect(owner.address()));
        await(accepted);
    }

    @Test
    void aServerThatHasClosedFreesItsAddress() throws Exception {
        Server first = await(selector.listen(address, _ -> {}));

        await(first.close());

        Awaitility.await()
                .untilAsserted(() ->
                        assertThat(selector.listen(first.address(), _ -> {})).succeedsWithin(Duration.ofSeconds(5)));
    }

    @Test
    void aClosedSelectorRefusesNewSocketsAndItsServersAreClosed() throws Exception {
        Server server = await(selector.listen(address, _ -> {}));

        selector.close();

        assertThat(server.close()).isCompleted();
        assertThat(selector.listen(address, _ -> {})).isCompletedExceptionally();
        assertThat(selector.connect(server.address())).isCompletedExceptionally();
    }

    @Test
    void closingTheSelectorClosesItsSockets() throws Exception {
        Pair pair = Pair.connect(selector, address);
        selector.add(pair.left(), left);

        selector.close();

        assertThat(left.closedOn).isDone();
        assertThat(selector.remove(pair.right())).isDone();
    }
}
