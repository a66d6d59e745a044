package dev.sluice.concurrent.flow;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

/** Plays random moves on one thread, where the exact state is known after each. */
class FlowPropertiesTest {
    enum Move {
        QUEUE,
        QUEUE_TWO,
        FINISH,
        FAIL,
        CANCEL,
        LIMIT
    }

    private static final int MOVES = Move.values().length;

    @Property(tries = 300, seed = "1")
    void aFlowKeepsItsLimitFullAndRunsEachTaskOnce(
            @ForAll @Size(max = 120) List<@IntRange(max = 9_999) Integer> moves, @ForAll boolean failFast) {
        Lane lane = new Gate(Lane.UNLIMITED).lane();
        Flow flow = failFast ? Flow.failFast(lane) : Flow.collecting(lane);
        flow.setMaxParallel(2);
        var tasks = new ArrayList<Task<Integer>>();
        var running = new ArrayList<CompletableFuture<Integer>>();
        var started = new ArrayList<Integer>();
        var cancelled = new ArrayList<Integer>();
        var overLimit = new ArrayList<Integer>();
        Runnable queue = () -> {
            int id = tasks.size();
            tasks.add(flow.queue(Work.callback(done -> {
                running.removeIf(CompletableFuture::isDone);
                if (running.size() >= flow.maxParallel()) {
                    overLimit.add(id);
                }
                running.add(done);
                started.add(id);
            })));
        };
        boolean failed = false;

        for (int move : moves) {
            int pick = move / MOVES;
            switch (Move.values()[move % MOVES]) {
                case QUEUE -> queue.run();
                case QUEUE_TWO -> List.of(queue, queue).forEach(Runnable::run);
                case FINISH -> {
                    if (!running.isEmpty()) {
                        running.get(pick % running.size()).complete(0);
                    }
                }
                case FAIL -> {
                    int before = started.size();
                    if (!running.isEmpty() && pick % 4 == 0) {
                        failed |= running.getFirst().completeExceptionally(new ArithmeticException());
                        assertThat(!failFast || started.size() == before)
                                .as("nothing starts after a failure")
                                .isTrue();
                    }
                }
                case CANCEL -> {
                    if (!tasks.isEmpty()) {
                        cancelled.add(pick % tasks.size());
                        tasks.get(cancelled.getLast()).cancel();
                    }
                }
                case LIMIT -> flow.setMaxParallel(pick % 5);
            }
            running.removeIf(CompletableFuture::isDone);
            assertThat(lane.active()).isEqualTo(running.size());
            assertThat(lane.waiting() == 0 || running.size() >= flow.maxParallel())
                    .as("the pool is full")
                    .isTrue();
        }
        flow.setMaxParallel(Lane.UNLIMITED);
        List.copyOf(running).forEach(done -> done.complete(0));

        assertThat(overLimit).isEmpty();
        assertThat(started).doesNotHaveDuplicates().isSorted();
        for (int id = 0; id < tasks.size(); id++) {
            assertThat(tasks.get(id).result()).isDone();
            assertThat(started.contains(id) || cancelled.contains(id) || (failFast && failed))
                    .as("task %d ran", id)
                    .isTrue();
        }
        assertThat(lane.active() + lane.waiting()).isZero();
    }

    @Property(tries = 300, seed = "2")
    void aGateKeepsItsOwnLimitAndEachLanesAndLeavesNoSlotIdle(
            @ForAll @Size(max = 150) List<@IntRange(max = 99_999) Integer> moves) {
        var gate = new Gate(3);
        List<Lane> lanes = List.of(gate.lane(), gate.lane(), gate.lane());
        var asked = new ArrayList<CompletableFuture<Slot>>();
        var held = new ArrayList<Slot>();
        var overLimit = new ArrayList<Lane>();

        for (int move : moves) {
            Lane lane = lanes.get(move / 8 % 3);
            int pick = move / 24;
            switch (move % 8) {
                case 0, 1, 2 -> {
                    asked.add(lane.acquire());
                    var _ = asked.getLast().thenAccept(slot -> {
                        held.add(slot);
                        if (held.size() > gate.limit() || lane.active() > lane.limit()) {
                            overLimit.add(lane);
                        }
                    });
                }
                case 3 -> {
                    if (!held.isEmpty()) {
                        Slot slot = held.remove(pick % held.size());
                        slot.close();
                        slot.close();
                    }
                }
                case 4 ->
                    asked.stream().skip(pick % (asked.size() + 1)).limit(1).forEach(one -> one.cancel(false));
                case 5 -> gate.setLimit(pick % 6);
                case 6 -> lane.setLimit(pick % 4);
                default -> lane.setWeight(pick % 5 + 1);
            }
            assertThat(overLimit).isEmpty();
            assertThat(gate.active()).isEqualTo(held.size());
            assertThat(gate.waiting())
                    .isEqualTo(asked.stream().filter(one -> !one.isDone()).count());
            if (gate.active() < gate.limit()) {
                assertThat(lanes).allMatch(each -> each.waiting() == 0 || each.active() >= each.limit());
            }
        }
    }
}
