package dev.sluice.cli.command;

import dev.sluice.cli.account.FileLog;
import dev.sluice.cli.client.ServiceClient;
import dev.sluice.cli.run.SettingsOptions;
import dev.sluice.cli.side.AuthorityOption;
import dev.sluice.cli.side.Globs;
import dev.sluice.cli.side.OpenRemotes;
import dev.sluice.cli.side.Origin;
import dev.sluice.cli.side.RemotePath;
import dev.sluice.cli.terminal.CommandException;
import dev.sluice.cli.terminal.Exit;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.engine.job.FileState;
import dev.sluice.engine.job.JobJson;
import dev.sluice.engine.job.Location;
import dev.sluice.engine.plan.ListingIndex;
import dev.sluice.engine.plan.RetryingRequester;
import dev.sluice.engine.source.Filter;
import dev.sluice.engine.source.RemoteFile;
import dev.sluice.engine.source.SourceTree;
import dev.sluice.engine.source.Sources;
import dev.sluice.engine.view.Listing;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.capability.Entry;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "ls",
        description = "Lists the size, time and key of each file below a place.",
        sortOptions = false,
        footer = """

        Examples:
          sluice ls s3://backups/2026
          sluice ls archive:2026 --json --server http://127.0.0.1:8080""")
public final class ListCommand implements Callable<Integer> {
    private static final Duration MAX_OUTAGE = Duration.ofSeconds(10);

    private final Terminal terminal;
    private boolean incomplete;

    @Parameters(
            paramLabel = "LOCATION",
            description = "A folder, a file, an s3, az, sftp or dav(s) URL, or a location such as photos:raw.")
    String place = "";

    @Option(names = "--json", description = "Prints a line of JSON for each file.")
    boolean json;

    @Option(names = "--include", paramLabel = "GLOB", description = "Lists only what matches. May be repeated.")
    List<String> include = new ArrayList<>();

    @Option(names = "--exclude", paramLabel = "GLOB", description = "Leaves out what matches. May be repeated.")
    List<String> exclude = new ArrayList<>();

    @Option(names = "--exclude-from", paramLabel = "FILE", description = Globs.FILE_HELP)
    List<Path> excludeFrom = new ArrayList<>();

    @Option(
            names = "--header",
            paramLabel = "'NAME: VALUE'",
            description = "A header for the requests to a URL. May be repeated.")
    List<String> headers = new ArrayList<>();

    @Option(names = "--server", paramLabel = "URL", description = "Asks this service, with the token in SLUICE_TOKEN.")
    @Nullable
    String server;

    @Mixin
    SettingsOptions settings = new SettingsOptions();

    @Mixin
    AuthorityOption authority = new AuthorityOption();

    ListCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        if (place.isEmpty()) {
            throw CommandException.usage("LOCATION cannot be empty; the working folder is '.'");
        }
        Filter filter = Globs.of(include, exclude, excludeFrom, terminal).filter();
        if (server == null) {
            listHere(filter);
        } else {
            listThrough(authority.service(server, terminal), filter);
        }
        return incomplete ? Exit.FAILED.code : Exit.OK.code;
    }

    private void listHere(Filter filter) throws InterruptedException {
        authority.checkFor(place);
        var context = new RemotePath.Context(
                () -> settings.load(terminal, Map.of()),
                terminal.env(),
                settings.proxy(terminal),
                authority.file(),
                null,
                0);
        try (Origin origin = Origin.of(place, headers, Origin.Choice.ALL, context, terminal);
                var remotes = new OpenRemotes(terminal, List.of(origin.place().remote()))) {
            origin.place().warnings().forEach(warning -> terminal.tell("Warning: " + warning));
            boolean exists = remotes.run(origin.place().address() + ": ", () -> {
                SourceTree tree = new Sources(remotes.byName(), Set.of())
                        .treeAt(origin.place().location(), filter);
                return list(origin, tree);
            });
            if (!exists) {
                throw CommandException.usage(origin.place().address() + ": no such file or folder");
            }
        }
    }

    /** A remote that lists in no order has its files sorted on the disk. */
    private boolean list(Origin origin, SourceTree tree) throws FailureException, InterruptedException {
        if (!(tree.remote() instanceof Capability.Browse remote)) {
            throw CommandException.usage("An %s remote cannot list its files"
                    .formatted(tree.remote().settings().type()));
        }
        var batch = new ArrayList<Entry.File>();
        try (ListingIndex unsorted = remote.sorted() ? null : OpenRemotes.newIndex()) {
            Runnable pass = () -> {
                if (unsorted == null) {
                    batch.forEach(this::print);
                } else {
                    unsorted.addDestination(batch);
                }
                batch.clear();
            };
            Entry.Sink sink = entry -> {
                if (entry instanceof Entry.Failed(String key, String reason)) {
                    incomplete = true;
                    terminal.tell(FileLog.line(FileState.FAILED, key, reason));
                } else if (entry instanceof Entry.File file && file.key().isEmpty()) {
                    print(new RemoteFile(origin.keyOf(tree.from()), file.size(), file.modifiedAt()));
                } else if (entry instanceof Entry.File file && batch.add(file) && batch.size() == Listing.MAX_LIMIT) {
                    pass.run();
                }
            };
            boolean exists = origin.find(tree, sink, RetryingRequester.ofCaller(tree.remote(), MAX_OUTAGE));
            pass.run();
            for (String after = ""; unsorted != null; ) {
                List<Entry.File> page = unsorted.unmatched(after, Listing.MAX_LIMIT);
                if (page.isEmpty()) {
                    break;
                }
                page.forEach(this::print);
                after = page.getLast().key();
            }
            return exists;
        }
    }

    private void listThrough(ServiceClient service, Filter filter) throws InterruptedException {
        settings.refuseWithService();
        if (!headers.isEmpty()) {
            throw CommandException.usage("--header does not go with --server: the service has its own settings");
        }
        service.forFiles(Location.parse(place), filter, Long.MAX_VALUE, this::print);
    }

    private void print(Entry.File file) {
        print(new RemoteFile(file.key(), file.size(), file.modifiedAt()));
    }

    private void print(RemoteFile file) {
        terminal.print(
                json
                        ? JobJson.write(file)
                        : String.format(
                                Locale.ROOT,
                                "%12d  %s  %s",
                                file.size(),
                                file.modifiedAt().truncatedTo(ChronoUnit.SECONDS),
                                file.key()));
        if (terminal.out().checkError()) {
            throw new CommandException(Exit.FAILED, "The listing stops, since standard output takes no more");
        }
    }
}
