package dev.sluice.cli.client;

import dev.sluice.cli.terminal.StandaloneRuntime;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.remote.Result;
import dev.sluice.remote.limit.Throttle;
import dev.sluice.remote.settings.Endpoint;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.remote.wire.Reply;
import dev.sluice.remote.wire.Request;
import dev.sluice.remote.wire.Wire;
import io.vertx.core.Vertx;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Sends a command's requests to a service, one at a time, in the way that a remote is reached. The JDK's client refuses
 * a host with an underscore, and tries only a host's first address.
 */
final class ServiceConnection {
    /** Its threads are daemons, and end with the command's process. Guarded by the class. */
    private static @Nullable StandaloneRuntime standalone;

    private final Endpoint service;
    private final Terminal terminal;
    private @Nullable Session session;

    private record Session(Wire wire, Throttle throttle) {}

    ServiceConnection(Endpoint service, Terminal terminal) {
        this.service = service;
        this.terminal = terminal;
    }

    /** Any answer is a success, whatever its status. */
    synchronized Result<Reply> send(Request request) throws InterruptedException {
        // A wire repeats a request whose connection had been idle and broke, and a job must not be made twice.
        if (!request.method().equals("GET")) {
            disconnect();
        }
        if (session == null) {
            var throttle = new Throttle(RemoteLimits.DEFAULT, false);
            session = new Session(new Wire(vertx(terminal), service, throttle), throttle);
        }
        Session open = session;
        CompletableFuture<Result<Reply>> sent = Fibers.<Result<Reply>>uni(
                        () -> open.wire.send(request, open.throttle.gate().lane(), Result.Ok::new))
                .subscribeAsCompletionStage();
        try {
            Result<Reply> result = sent.get();
            // After a failure the throttle would hold back the next request, and when to try again is the caller's
            // choice.
            if (result instanceof Result.Failed) {
                disconnect();
            }
            return result;
        } catch (ExecutionException e) {
            throw new IllegalStateException("A request to the service ended unexpectedly", e.getCause());
        } finally {
            sent.cancel(true);
        }
    }

    private void disconnect() {
        if (session != null) {
            session.wire.close();
            session = null;
        }
    }

    private static synchronized Vertx vertx(Terminal terminal) {
        if (standalone == null) {
            standalone = new StandaloneRuntime(terminal);
        }
        return standalone.vertx();
    }
}
