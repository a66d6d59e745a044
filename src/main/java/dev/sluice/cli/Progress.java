package dev.sluice.cli;

import dev.sluice.upload.job.Job;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Shows how a job moves: as a bar on a terminal, and elsewhere as a plain line now and then. */
final class Progress {
    private static final Duration BETWEEN_LINES = Duration.ofSeconds(5);
    private static final Duration RATE_WINDOW = Duration.ofSeconds(10);
    private static final int WIDEST_BAR = 30;

    /** A request takes time whatever its size: about as long as this many bytes do. */
    private static final long BYTES_PER_FILE = 64 << 10;

    private final Shell shell;
    private final Deque<Sample> samples = new ArrayDeque<>();
    private Duration nextLine = BETWEEN_LINES;
    private @Nullable String reason;

    private record Sample(Duration at, long bytes, long work) {}

    Progress(Shell shell) {
        this.shell = shell;
    }

    /** Shows the job as it is this long after the start. */
    void show(Job job, Duration elapsed) {
        if (job.reason() != null && !job.reason().equals(reason) && !job.state().finished()) {
            reason = job.reason();
            shell.tell(reason);
        }
        Job.FileCounts files = job.files();
        long settled = files.total() - files.queued() - files.active();
        long sent = job.bytes().done() + job.bytes().active();
        long bytes = sent + job.bytes().skipped();
        var now = new Sample(elapsed, sent, bytes + settled * BYTES_PER_FILE);
        long allWork = job.bytes().total() + files.total() * BYTES_PER_FILE;
        double share = allWork == 0 || !job.doneAdding() ? 0 : Math.min(1, (double) now.work / (double) allWork);

        String line = "%s  %s/%s  %s/%s%s%s"
                .formatted(
                        job.doneAdding() ? "%3d%%".formatted((int) (share * 100)) : "scan",
                        Amounts.count(settled),
                        Amounts.files(files.total()),
                        Amounts.size(bytes),
                        Amounts.size(job.bytes().total()),
                        pace(now, job.doneAdding() ? allWork - now.work : 0),
                        files.failed() == 0 ? "" : "  " + Amounts.count(files.failed()) + " failed");
        if (shell.columns() > 0) {
            shell.status(bar(share, Math.clamp(shell.columns() - 72L, 8, WIDEST_BAR)) + line);
        } else if (elapsed.compareTo(nextLine) >= 0) {
            nextLine = elapsed.plus(BETWEEN_LINES);
            shell.tell(line);
        }
    }

    /** The rate and the time left, by the last few seconds. */
    private String pace(Sample now, long workLeft) {
        samples.addLast(now);
        while (samples.size() > 2 && now.at.minus(samples.getFirst().at).compareTo(RATE_WINDOW) > 0) {
            samples.removeFirst();
        }
        Sample then = samples.getFirst();
        double seconds = now.at.minus(then.at).toMillis() / 1000.0;
        if (seconds < 0.5) {
            return "";
        }
        String rate = "  " + Amounts.size((long) (Math.max(0, now.bytes - then.bytes) / seconds)) + "/s";
        long workDone = now.work - then.work;
        return workLeft <= 0 || workDone <= 0
                ? rate
                : rate + "  " + Amounts.time(Duration.ofMillis((long) (1000 * seconds * workLeft / workDone)))
                        + " left";
    }

    private static String bar(double share, int width) {
        int filled = (int) (share * width);
        return "[" + "#".repeat(filled) + "-".repeat(width - filled) + "] ";
    }
}
