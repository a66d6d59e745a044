package dev.sluice.concurrent.flow;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Says which of a gate's lanes goes next: first which group, and then which of its lanes. Not thread-safe.
 *
 * <p>Both levels are stride scheduling. Each grant moves its lane 1/weight ahead in virtual time, and its group 1, and
 * whoever is furthest behind goes next. One that was idle rejoins at the present, so it cannot save up turns.
 */
final class Turns {
    private static final Comparator<Lane> LANE_ORDER = (one, other) -> one.nextTurn != other.nextTurn
            ? Double.compare(one.nextTurn, other.nextTurn)
            : Long.compare(one.id, other.id);
    private static final Comparator<Group> GROUP_ORDER = (one, other) -> one.nextTurn != other.nextTurn
            ? Long.compare(one.nextTurn, other.nextTurn)
            : Integer.compare(one.id, other.id);

    private final Map<String, Group> groups = new HashMap<>();

    /** The groups that have a contender. */
    private final NavigableSet<Group> contenders = new TreeSet<>(GROUP_ORDER);

    private long now;

    /** Lanes that together get as many turns as any other group. */
    static final class Group {
        private final int id;
        private final NavigableSet<Lane> contenders = new TreeSet<>(LANE_ORDER);
        private long nextTurn;
        private double now;

        private Group(int id) {
            this.id = id;
        }
    }

    Group group(String name) {
        return groups.computeIfAbsent(name, _ -> new Group(groups.size()));
    }

    boolean isEmpty() {
        return contenders.isEmpty();
    }

    /** Has a lane contend. One that does already keeps its place: its turn is never before the present. */
    void add(Lane lane) {
        catchUp(lane);
        lane.group.contenders.add(lane);
        contenders.add(lane.group);
    }

    void remove(Lane lane) {
        if (lane.group.contenders.remove(lane) && lane.group.contenders.isEmpty()) {
            contenders.remove(lane.group);
        }
    }

    /** Takes out the lane whose turn it is, and spends that turn. */
    Lane next() {
        Group group = contenders.removeFirst();
        Lane lane = group.contenders.removeFirst();
        spend(lane);
        if (!group.contenders.isEmpty()) {
            contenders.add(group);
        }
        return lane;
    }

    /** Spends a turn of a lane whose group does not contend. */
    void spend(Lane lane) {
        catchUp(lane);
        now = lane.group.nextTurn++;
        lane.group.now = lane.nextTurn;
        lane.nextTurn += 1.0 / lane.weight;
    }

    /** Has a lane that does not contend sit out some turns, and its group too. */
    void charge(Lane lane, int turns) {
        boolean contended = contenders.remove(lane.group);
        lane.group.nextTurn += turns;
        lane.nextTurn += (double) turns / lane.weight;
        if (contended) {
            contenders.add(lane.group);
        }
    }

    private void catchUp(Lane lane) {
        lane.nextTurn = Math.max(lane.nextTurn, lane.group.now);
        lane.group.nextTurn = Math.max(lane.group.nextTurn, now);
    }
}
