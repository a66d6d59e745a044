package dev.sluice.cli;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import jdk.management.VirtualThreadSchedulerMXBean;

/**
 * Decides how many threads carry the fibers. A fiber that reads a file keeps its carrier, so with the JDK's one for each
 * core a small machine would wait for a slow disk two reads at a time. Once the cores are busy, though, further carriers
 * only cost context switches. So there are {@link #MANY}, and one for each core while the process keeps those busy.
 */
final class Carriers {
    /** The launcher sets it for a run that is long enough to gain from it. Without it, the number stays {@link #MANY}. */
    static final String PROPERTY = "sluice.adapt-carriers";

    static final int MANY = 16;

    /** For how many intervals the carriers stay many after a fiber had to wait a whole interval for one. */
    static final int INTERVALS_AFTER_STARVING = 100;

    private static final String PARALLELISM = "jdk.virtualThreadScheduler.parallelism";
    private static final Duration INTERVAL = Duration.ofMillis(100);
    private static final double BUSY_SHARE = 0.6;

    private final int cores;
    private int intervalsToWait;

    Carriers(int cores) {
        this.cores = cores;
    }

    /** Call it before the first virtual thread starts. It leaves alone a number that the user has set. */
    static void configure() {
        int cores = Runtime.getRuntime().availableProcessors();
        if (cores < MANY
                && System.getProperties().putIfAbsent(PARALLELISM, Integer.toString(MANY)) == null
                && Boolean.getBoolean(PROPERTY)) {
            Thread.ofPlatform().name("sluice-carriers").daemon().start(new Carriers(cores)::adapt);
        }
    }

    /**
     * The number of carriers for the next interval.
     *
     * @param coresUsed the process's CPU time in the last interval, divided by the interval
     * @param starving whether a fiber has waited all that time, as it does behind long digests, which never park
     */
    int next(double coresUsed, boolean starving) {
        intervalsToWait = starving ? INTERVALS_AFTER_STARVING : Math.max(0, intervalsToWait - 1);
        return intervalsToWait == 0 && coresUsed >= BUSY_SHARE * cores ? cores : MANY;
    }

    private void adapt() {
        var process = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        var scheduler = ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class);
        while (!Thread.currentThread().isInterrupted()) {
            Thread probe = scheduler.getParallelism() < MANY ? Thread.startVirtualThread(() -> {}) : null;
            long start = System.nanoTime();
            long used = process.getProcessCpuTime();
            LockSupport.parkNanos(INTERVAL.toNanos());
            double coresUsed = (double) (process.getProcessCpuTime() - used) / (System.nanoTime() - start);
            int carriers = next(coresUsed, probe != null && probe.isAlive());
            if (carriers != scheduler.getParallelism()) {
                scheduler.setParallelism(carriers);
            }
        }
    }
}
