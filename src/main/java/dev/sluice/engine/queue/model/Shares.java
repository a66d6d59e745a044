package dev.sluice.engine.queue.model;

import java.util.Arrays;

/** How a limit is divided among nodes. */
public final class Shares {
    private Shares() {}

    /**
     * Deals out slots like cards, one to each node that wants more, so nobody gets more than it wants and the others
     * share the rest evenly.
     *
     * @param first who is dealt to first, modulo their number; moving it on over time lets more nodes than slots take
     *     turns
     */
    public static int[] divide(int limit, int[] wanted, long first) {
        var shares = new int[wanted.length];
        int left = (int) Math.min(limit, Arrays.stream(wanted).asLongStream().sum());
        for (long turn = first; left > 0; turn++) {
            int node = Math.floorMod(turn, wanted.length);
            if (shares[node] < wanted[node]) {
                shares[node]++;
                left--;
            }
        }
        return shares;
    }
}
