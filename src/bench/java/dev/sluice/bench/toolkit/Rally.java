package dev.sluice.bench.toolkit;

import dev.sluice.concurrent.io.Backend;
import dev.sluice.concurrent.io.PingPong;
import dev.sluice.concurrent.io.Selector;
import dev.sluice.concurrent.reactor.Fiber;
import java.time.Duration;
import java.util.Arrays;
import org.awaitility.Awaitility;

/** How fast a back end plays ping-pong, once every pair is connected. */
final class Rally {
    private static final Duration WARM_UP = Duration.ofSeconds(1);
    private static final Duration SAMPLE = Duration.ofMillis(500);
    private static final int SAMPLES = 5;

    private Rally() {}

    /** The median of the samples. */
    static double roundTripsPerSecond(Backend backend, int pairs) throws InterruptedException {
        try (var selector = Selector.open(backend)) {
            var game = new PingPong(selector);
            Fiber<Boolean> round = Fiber.start(() -> {
                game.playRound(pairs, WARM_UP.plus(SAMPLE.multipliedBy(SAMPLES + 1)));
                return true;
            });
            Awaitility.await().until(() -> game.score().pongs() >= pairs);
            Thread.sleep(WARM_UP);
            var rates = new double[SAMPLES];
            for (int sample = 0; sample < SAMPLES; sample++) {
                long start = System.nanoTime();
                long before = game.score().pongs();
                Thread.sleep(SAMPLE);
                rates[sample] = (game.score().pongs() - before) * 1e9 / (System.nanoTime() - start);
            }
            round.result().join();
            Arrays.sort(rates);
            return rates[SAMPLES / 2];
        }
    }
}
