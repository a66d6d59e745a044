package dev.sluice.web.body;

import dev.sluice.app.settings.Settings;
import dev.sluice.engine.Engine;
import dev.sluice.engine.Intake;
import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.spool.Scratch;
import dev.sluice.web.memory.Admission;
import dev.sluice.web.memory.MemoryBudget;
import dev.sluice.web.memory.RequestMemory;
import io.vertx.core.Context;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Receives every body that is not a file, whole, before its route runs. A long one waits on disk, so a slow sender
 * holds no memory for what it has sent, and nothing is parsed or done before its size and its digests are checked.
 */
@Singleton
public class JsonBodies {
    private static final String KEY = JsonBodies.class.getName();

    /** After the routes that take files, and before Quarkus's own limit, which refuses without a reason. */
    private static final int ORDER = Admission.ORDER + 2;

    private final Intake intake;
    private final MemoryBudget budget;
    private final long maxSize;

    JsonBodies(Engine engine, MemoryBudget budget, Settings settings) {
        this.intake = engine.intake();
        this.budget = budget;
        this.maxSize = settings.limits().maxJsonSize();
    }

    /** The body of a request that has reached a resource, if it had one. */
    static Optional<Scratch> of(RoutingContext context) {
        return Optional.ofNullable(context.<@Nullable Scratch>get(KEY));
    }

    /** Reads a body to its end, or rejects it. The caller closes the result. */
    public Scratch receive(RequestBody body) throws IOException, InterruptedException {
        checkSize(body.announcedSize());
        Scratch text = intake.scratch();
        try {
            body.drainTo(chunk -> {
                checkSize(text.size() + chunk.length);
                text.write(chunk);
            });
            return text;
        } catch (IOException | InterruptedException | RuntimeException e) {
            text.close();
            throw e;
        }
    }

    void install(@Observes Router router) {
        router.route().order(ORDER).handler(this::receiveFirst);
    }

    private void receiveFirst(RoutingContext context) {
        if (!RequestBody.isAnnouncedBy(context.request())) {
            context.next();
            return;
        }
        Context loop = context.vertx().getOrCreateContext();
        var body = new RequestBody(context.request(), budget);
        Thread.startVirtualThread(() -> {
            try (body) {
                Scratch text = receive(body);
                RequestMemory.of(context).add(Math.min(text.size(), Scratch.IN_MEMORY));
                loop.runOnContext(_ -> goOn(context, text));
            } catch (Throwable e) {
                loop.runOnContext(_ -> context.fail(e));
            }
        });
    }

    private static void goOn(RoutingContext context, Scratch text) {
        if (context.response().closed()) {
            text.close();
            return;
        }
        context.addEndHandler(_ -> text.close());
        // It has been answered, and must not be again.
        context.request().headers().remove(HttpHeaders.EXPECT);
        context.put(KEY, text).next();
    }

    private void checkSize(long size) {
        if (size > maxSize) {
            throw new Rejection(
                    Code.JSON_TOO_LARGE,
                    "JSON may have at most %d bytes (sluice.limits.max-json-size)".formatted(maxSize));
        }
    }
}
