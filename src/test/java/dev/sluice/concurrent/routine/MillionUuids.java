package dev.sluice.concurrent.routine;

import dev.sluice.concurrent.reactor.Reactor;
import dev.sluice.concurrent.reactor.Timers;
import io.vertx.core.Vertx;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Makes and keeps a million UUIDs, and counts each time that a routine steps before a neighbour has caught up. */
final class MillionUuids {
    private static final class Pace {
        int step;
        int outOfTurn;
    }

    private MillionUuids() {}

    public static void main(String[] args) {
        Set<UUID> uuids = ConcurrentHashMap.newKeySet();
        Map<Reactor, Pace> paces = new ConcurrentHashMap<>();
        Vertx vertx = Vertx.vertx();
        try (var routines = Routines.on(vertx, 2, Timers.SYSTEM)) {
            routines.<Integer, Integer>goAll(Collections.nCopies(100_000, 0), routine -> {
                        Pace pace = paces.computeIfAbsent(routine.reactor(), _ -> new Pace());
                        pace.outOfTurn += routine.state() < pace.step ? 1 : 0;
                        pace.step = routine.state();
                        if (routine.state() >= 10) {
                            routine.finish(routine.state());
                        } else {
                            uuids.add(UUID.randomUUID());
                            routine.update(routine.state() + 1);
                        }
                    })
                    .forEach(CompletableFuture::join);
        } finally {
            var _ = vertx.close();
        }
        int outOfTurn = paces.values().stream().mapToInt(pace -> pace.outOfTurn).sum();
        System.out.println(
                uuids.size() + " UUIDs on " + paces.size() + " reactors, " + outOfTurn + " steps out of turn");
    }
}
