package dev.sluice.cli.run;

import dev.sluice.cli.account.Inventory;
import dev.sluice.cli.command.SluiceCommand;
import dev.sluice.cli.side.AuthorityOption;
import dev.sluice.cli.side.Globs;
import dev.sluice.cli.side.Origin;
import dev.sluice.cli.side.RemotePath;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.engine.job.JobRequest;
import dev.sluice.engine.job.Location;
import dev.sluice.engine.job.Mode;
import dev.sluice.engine.job.Rules;
import dev.sluice.engine.job.Skip;
import dev.sluice.engine.plan.Plan;
import dev.sluice.remote.settings.UrlRemote;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What the user asked of {@code upload}, or of one of the commands that take its flags. */
public final class TransferOptions {
    @Parameters(
            index = "0",
            paramLabel = "SRC",
            description = "A file, a folder, an s3, az, sftp, http(s) or dav(s) URL, or a location such as photos:raw.")
    public String source = "";

    @Parameters(
            index = "1",
            paramLabel = "DEST",
            description = "A location, a folder, or an s3, az, sftp, http(s) or dav(s) URL.")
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

    @Option(names = "--exclude-from", order = 3, paramLabel = "FILE", description = Globs.FILE_HELP)
    public List<Path> excludeFrom = new ArrayList<>();

    @Option(
            names = "--files-from",
            order = 4,
            paramLabel = "FILE",
            description = "Takes only the files below SRC that FILE lists, one to a line; - is standard input.")
    @Nullable
    public Path filesFrom;

    @Option(
            names = "--failed-to",
            order = 5,
            paramLabel = "FILE",
            description = "Lists the failed files there, for --files-from.")
    @Nullable
    public Path failedTo;

    @Option(
            names = "--report",
            order = 5,
            paramLabel = "FILE",
            description = "Writes what became of each file, as CSV.")
    @Nullable
    public Path report;

    @Option(
            names = "--skip",
            order = 6,
            paramLabel = "MODE",
            completionCandidates = SkipModes.class,
            description = "What not to send again: ${COMPLETION-CANDIDATES}.")
    @Nullable
    Skip skip;

    @Option(
            names = "--header",
            order = 7,
            paramLabel = "'NAME: VALUE'",
            description = "A header for the requests to DEST, or to SRC if only that is a URL. May be repeated.")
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

    @Option(names = "--dry-run", order = 10, description = "Lists what would be sent or deleted, and changes nothing.")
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
            names = {"-v", "--verbose"},
            order = 13,
            description = "Prints each file as it ends.")
    boolean verbose;

    @Option(
            names = "--server",
            order = 14,
            paramLabel = "URL",
            description = "Works through this service, with the token in SLUICE_TOKEN. DEST is then a location.")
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

    @Option(
            names = "--min-age",
            order = 16,
            paramLabel = "TIME",
            description = "Leaves alone the files that were modified within this time, such as 30s.")
    @Nullable
    Duration minAge;

    @Option(
            names = "--name",
            order = 17,
            paramLabel = "KEY",
            description = "The key of a single file, or of standard input when SRC is -.")
    @Nullable
    public String name;

    @Option(
            names = "--source-header",
            order = 18,
            paramLabel = "'NAME: VALUE'",
            description = "A header for the requests to a SRC that is a URL. May be repeated.")
    List<String> sourceHeaders = new ArrayList<>();

    @Option(names = "--fail-if-empty", order = 19, description = "Exits 1, and deletes nothing, if SRC has no files.")
    boolean failIfEmpty;

    @Option(
            names = "--job-name",
            order = 20,
            paramLabel = "TEXT",
            description = "A name for the job, which 'sluice jobs --name' finds.")
    @Nullable
    public String jobName;

    @Option(
            names = "--field",
            paramLabel = "NAME=VALUE",
            description = "A field to send beside each file, to a remote that takes forms. May be repeated.")
    Map<String, String> fields = new TreeMap<>();

    @Mixin
    public SettingsOptions settings = new SettingsOptions();

    @Mixin
    public AuthorityOption authority = new AuthorityOption();

    private Rules rules = Rules.DEFAULT;
    private Globs globs = new Globs(List.of(), List.of());

    /** Adds what the command itself stands for: its rules, and its skip mode unless the user gave one. */
    public void complete(Rules commandRules, Skip usualSkip) {
        rules = new Rules(
                commandRules.mode(),
                commandRules.maxDelete(),
                minAge == null ? null : new Rules.Age(minAge.toMillis()),
                commandRules.oneWay(),
                commandRules.sizeOnly());
        skip = Objects.requireNonNullElse(skip, usualSkip);
    }

    public void readGlobs(Terminal terminal) {
        globs = Globs.of(include, exclude, excludeFrom, terminal);
    }

    Globs globs() {
        return globs;
    }

    public Rules rules() {
        return rules;
    }

    Skip skip() {
        return Objects.requireNonNull(skip);
    }

    public boolean readsStandardInput() {
        return source.equals("-");
    }

    /** A sluice.yaml that happens to lie in the working folder is read only if an argument needs it. */
    public RemotePath.Context context(Terminal terminal) {
        return new RemotePath.Context(
                () -> settings.load(terminal, Map.of()),
                terminal.env(),
                settings.proxy(terminal),
                authority.file(),
                maxParallel,
                maxBytesPerSecond == null ? 0 : maxBytesPerSecond.bytes());
    }

    /** Reads SRC, unless it is standard input. A header may be a secret, so it never goes to both sides. */
    public Origin origin(Terminal terminal) {
        List<String> all = Stream.concat(
                        sourceHeaders.stream(), headersAreForSource() ? headers.stream() : Stream.empty())
                .toList();
        return Origin.of(
                source,
                all,
                new Origin.Choice(filesFrom, name, rules.mode() == Mode.MOVE),
                context(terminal),
                terminal);
    }

    public RemotePath destination(Terminal terminal) {
        return RemotePath.destination(
                destination, destinationHeaders(), Optional.ofNullable(tenant), context(terminal));
    }

    /** The request for a job with these options. Only a scan has filters and rules. */
    public JobRequest request(@Nullable Location from, Location to) {
        JobRequest request = from == null
                ? new JobRequest(to, null, maxParallel, 1, List.of(), List.of(), skip(), null, Rules.DEFAULT)
                : new JobRequest(to, from, maxParallel, 1, globs.include(), globs.exclude(), skip(), null, rules);
        return request.withName(jobName).withFields(fields);
    }

    Inventory inventory(Origin origin) {
        boolean leavesUnlisted = Plan.compares(skip(), rules) || minAge != null;
        return new Inventory(origin, rules, failIfEmpty, report != null && !dryRun && leavesUnlisted);
    }

    List<String> destinationHeaders() {
        return headersAreForSource() ? List.of() : headers;
    }

    private boolean headersAreForSource() {
        return UrlRemote.isUrl(source) && !UrlRemote.isUrl(destination);
    }

    /** The words for help and for completion. */
    static final class SkipModes implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.of(Skip.values()).map(Skip::word).iterator();
        }
    }
}
