package dev.sluice.lab;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.sluice.concurrent.io.Backend;
import dev.sluice.concurrent.io.PingPong;
import dev.sluice.concurrent.io.Selector;
import dev.sluice.engine.job.EnumNames;
import dev.sluice.engine.job.Rejection;
import dev.sluice.web.memory.MemoryBudget;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/** Actors that play ping-pong over loopback TCP, on a selector of their own. */
@Path(Lab.ROOT + "/ping-pong")
@Tag(name = Lab.TAG)
public class PingPongRoute {
    private static final int MAX_PAIRS = 5_000;
    private static final int MAX_SECONDS = 60;
    private static final int BYTES_PER_PAIR = 8 << 10;
    /** Each game has a thread, so even the smallest counts as this many pairs. */
    private static final int MIN_SHARE = 500;

    @Schema(name = "PingPongRequest")
    public record Request(
            @Schema(
                    enumeration = {"nio", "epoll", "io_uring"},
                    defaultValue = "nio")
            @Nullable
            String transport,

            @Schema(minimum = "1", maximum = "" + MAX_PAIRS, defaultValue = "10", examples = "100") @Nullable
            Integer pairs,

            @Schema(minimum = "1", maximum = "" + MAX_SECONDS, defaultValue = "1", examples = "2") @Nullable
            Integer seconds,

            @Schema(
                    description = "How long the pairs play before all are replaced; 0 for never",
                    minimum = "0",
                    maximum = "" + MAX_SECONDS * 1_000,
                    defaultValue = "0",
                    examples = "500")
            @Nullable
            Integer churnMs) {}

    /** The score. A pair has two sockets. */
    @Schema(name = "PingPongReport")
    public record Report(
            @Schema(examples = "nio") String transport,
            @Schema(examples = "61400") long pings,
            @Schema(examples = "61200") long pongs,

            @Schema(description = "Sockets", examples = "800")
            long opened,

            @Schema(description = "Sockets", examples = "800")
            long closed) {}

    private final Budget budget;

    PingPongRoute(MemoryBudget memory) {
        budget = new Budget(MAX_PAIRS, "pairs", memory);
    }

    @POST
    @RunOnVirtualThread
    @Operation(
            operationId = "runPingPong",
            summary = "Play ping-pong between actors",
            description =
                    "A transport that this machine lacks gets 400 with the reason. No other is used in its place.")
    public Report run(@Nullable Request body) throws InterruptedException {
        Request request = Lab.required("A JSON body", body);
        Backend backend =
                EnumNames.parse(Backend.class, "transport", Objects.requireNonNullElse(request.transport(), "nio"));
        int pairs = Rejection.checkRange("pairs", Objects.requireNonNullElse(request.pairs(), 10), 1, MAX_PAIRS);
        int seconds = Rejection.checkRange("seconds", Objects.requireNonNullElse(request.seconds(), 1), 1, MAX_SECONDS);
        int churnMs = Rejection.checkRange(
                "churnMs", Objects.requireNonNullElse(request.churnMs(), 0), 0, MAX_SECONDS * 1_000);
        requireDescriptors(pairs);

        try (var _ = budget.take(Math.max(pairs, MIN_SHARE), BYTES_PER_PAIR);
                var selector = open(backend)) {
            var game = new PingPong(selector);
            long start = System.nanoTime();
            for (long left = seconds * 1_000L; left > 0; left = seconds * 1_000L - Lab.millisSince(start)) {
                game.playRound(pairs, Duration.ofMillis(churnMs == 0 ? left : Math.min(churnMs, left)));
            }
            PingPong.Score score = game.score();
            return new Report(backend.toString(), score.pings(), score.pongs(), score.opened(), score.closed());
        }
    }

    private static Selector open(Backend backend) {
        try {
            return Selector.open(backend);
        } catch (UnsupportedOperationException unavailable) {
            throw Rejection.invalid(Objects.requireNonNull(unavailable.getMessage()));
        }
    }

    /** A game that used up the process's descriptors would fail its uploads, so it may have two thirds of those left. */
    private static void requireDescriptors(int pairs) {
        if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system) {
            long max = (system.getMaxFileDescriptorCount() - system.getOpenFileDescriptorCount()) / 3;
            if (pairs > max) {
                throw Rejection.invalid("The limit on open files leaves room for " + max + " pairs, not " + pairs);
            }
        }
    }
}
