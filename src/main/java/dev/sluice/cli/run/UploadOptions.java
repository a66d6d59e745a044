package dev.sluice.cli.run;

import dev.sluice.cli.command.SluiceCommand;
import dev.sluice.engine.job.JobRequest;
import dev.sluice.engine.job.Location;
import dev.sluice.engine.job.Skip;
import dev.sluice.remote.settings.RemoteLimits;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What the user asked of {@code upload}. */
public final class UploadOptions {
    private static final Pattern LOCATION = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]*:.*", Pattern.DOTALL);

    @Parameters(index = "0", paramLabel = "SRC", description = "A file, a folder, or a location such as photos:raw.")
    public String source = "";

    @Parameters(
            index = "1",
            paramLabel = "DEST",
            description = "A location, a folder, or an s3, http(s) or dav(s) URL.")
    public String destination = "";

    @Option(
            names = {"-p", "--max-parallel"},
            order = 1,
            paramLabel = "N",
            description = "The most requests at once. Default: the remote's limit, or 16.")
    @Nullable
    public Integer maxParallel;

    @Option(
            names = "--include",
            order = 2,
            paramLabel = "GLOB",
            description = "Takes only what matches. May be repeated.")
    List<String> include = new ArrayList<>();

    @Option(
            names = "--exclude",
            order = 3,
            paramLabel = "GLOB",
            description = "Leaves out what matches, as .gitignore does. May be repeated.")
    List<String> exclude = new ArrayList<>();

    @Option(
            names = "--files-from",
            order = 4,
            paramLabel = "FILE",
            description = "Takes only the files below SRC that FILE lists, one to a line; - is standard input.")
    @Nullable
    Path filesFrom;

    @Option(
            names = "--failed-to",
            order = 5,
            paramLabel = "FILE",
            description = "Lists the failed files there, for --files-from.")
    @Nullable
    Path failedTo;

    @Option(
            names = "--skip",
            order = 6,
            paramLabel = "MODE",
            completionCandidates = SkipModes.class,
            description = "What not to send again: ${COMPLETION-CANDIDATES}.")
    Skip skip = Skip.NONE;

    @Option(
            names = "--header",
            order = 7,
            paramLabel = "'NAME: VALUE'",
            description = "A header for the requests to a URL. May be repeated.")
    List<String> headers = new ArrayList<>();

    @Option(
            names = "--max-bytes-per-second",
            order = 8,
            paramLabel = "SIZE",
            description = "Such as 20M, which is 20 MiB.")
    SluiceCommand.@Nullable Size maxBytesPerSecond;

    @Option(
            names = "--give-up-after",
            order = 9,
            paramLabel = "TIME",
            description = "How long to wait for a remote that is down. Default: 5m.")
    public Duration giveUpAfter = Duration.ofMinutes(5);

    @Option(names = "--dry-run", order = 10, description = "Lists the files that would be sent, and sends nothing.")
    public boolean dryRun;

    @Option(names = "--restart", order = 11, description = "Starts a new job, even if the last run did not succeed.")
    public boolean restart;

    @Option(names = "--json", order = 12, description = "Prints the final job on standard output.")
    boolean json;

    @Option(
            names = {"-q", "--quiet"},
            order = 13,
            description = "Prints only what went wrong.")
    boolean quiet;

    @Option(
            names = "--server",
            order = 14,
            paramLabel = "URL",
            description = "Uploads through this service, with the token in SLUICE_TOKEN. DEST is then a location.")
    @Nullable
    public String server;

    @Option(
            names = "--tenant",
            order = 15,
            paramLabel = "NAME",
            description =
                    "Whose files a URL holds, so that --skip sent-* remembers them when a key or a header changes.")
    @Nullable
    String tenant;

    @Mixin
    public SettingsOptions settings = new SettingsOptions();

    /** Whether an argument is written as {@code remote:path}. A local name with a colon needs {@code ./} before it. */
    static boolean isLocation(String argument) {
        return LOCATION.matcher(argument).matches();
    }

    /** The request for a job with these options. Only a scan has filters. */
    public JobRequest request(@Nullable Location from, Location to) {
        boolean scans = from != null;
        return JobRequest.of(to, from, maxParallel, null, scans ? include : null, scans ? exclude : null, skip, null);
    }

    /** These limits under {@code --max-bytes-per-second}, which can lower a rate but never raise it. */
    RemoteLimits slowed(RemoteLimits limits) {
        long rate = LongStream.of(limits.maxBytesPerSecond(), maxBytesPerSecond == null ? 0 : maxBytesPerSecond.bytes())
                .filter(bytes -> bytes > 0)
                .min()
                .orElse(0);
        return limits.withMaxBytesPerSecond(rate);
    }

    /** The words for help and for completion. */
    static final class SkipModes implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.of(Skip.values()).map(Skip::word).iterator();
        }
    }
}
