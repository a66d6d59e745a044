package dev.sluice.cli.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.app.settings.UnknownVariables;
import dev.sluice.cli.terminal.CommandException;
import dev.sluice.cli.terminal.Exit;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.FileState;
import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobFile;
import dev.sluice.engine.job.JobJson;
import dev.sluice.engine.job.JobRequest;
import dev.sluice.engine.job.Keys;
import dev.sluice.engine.job.Location;
import dev.sluice.engine.queue.JobStore;
import dev.sluice.engine.schedule.ScheduleView;
import dev.sluice.engine.source.Filter;
import dev.sluice.engine.source.RemoteFile;
import dev.sluice.engine.view.Listing;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.http.HttpSettings;
import dev.sluice.remote.settings.Endpoint;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.remote.settings.UrlRemote;
import dev.sluice.remote.wire.Body;
import dev.sluice.remote.wire.Reply;
import dev.sluice.remote.wire.ReplyTimeout;
import dev.sluice.remote.wire.Request;
import dev.sluice.web.reload.Reloader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** The routes of a running service. Every failure is a {@link CommandException}. */
public final class ServiceClient {
    private static final int MAX_ANSWER = 64 << 20;
    private static final List<String> VARIABLES = List.of("SLUICE_TOKEN", "SLUICE_SERVER", "SLUICE_CA_CERTIFICATE");

    private final Endpoint service;
    private final ServiceConnection connection;

    /** The parts of a problem detail that a command uses. */
    public record Problem(@Nullable String code, @Nullable String detail) {}

    public record JobPage(List<Job> items, @Nullable String next) {}

    public record FilePage(List<JobFile> items, @Nullable String next) {}

    public record RemoteFilePage(
            List<RemoteFile> items, @Nullable String next) {}

    /**
     * A client of the service at this URL, with the token in {@code SLUICE_TOKEN}. It trusts the authority in this file; if
     * that is null, the one in {@code SLUICE_CA_CERTIFICATE}, or else the JDK's.
     */
    public ServiceClient(String url, @Nullable Path authority, Terminal terminal) {
        Optional<Path> trusted = Optional.ofNullable(authority)
                .or(() -> terminal.variable("SLUICE_CA_CERTIFICATE").map(Path::of));
        trusted.ifPresent(ServiceClient::checkAuthority);
        UnknownVariables.alike(terminal.env(), VARIABLES).forEach(warning -> terminal.tell("Warning: " + warning));
        try {
            Endpoint open = Endpoint.of(
                            UrlRemote.isUrl(url) ? url : (trusted.isPresent() ? "https://" : "http://") + url)
                    .withTls(new Endpoint.Tls(trusted.map(Path::toAbsolutePath), Optional.empty()));
            service = terminal.variable("SLUICE_TOKEN")
                    .map(token -> open.withHeader("Authorization", "Bearer " + token))
                    .orElse(open);
        } catch (IllegalArgumentException e) {
            throw CommandException.usage("The server's URL or token cannot be used: " + e.getMessage());
        }
        connection = new ServiceConnection(service, terminal);
    }

    /** The service's URL, without secrets. */
    public String address() {
        return service.address();
    }

    public Job create(JobRequest request) throws InterruptedException {
        Body json = Body.of(JobJson.write(request).getBytes(UTF_8));
        return send(request("POST", "jobs", Map.of("Content-Type", "application/json"), json), Job.class);
    }

    /** The job as soon as it has finished, or as it is when the time is up. */
    public Job await(String id, Duration timeout) throws InterruptedException {
        return send(get(job(id) + (timeout.isZero() ? "" : "?wait=" + timeout.toMillis() + "ms")), Job.class);
    }

    /** Posts to one of a job's routes that take no body, such as {@code pause}. */
    public Job steer(String id, String action) throws InterruptedException {
        return send(request("POST", job(id) + "/" + action, Map.of(), Body.none()), Job.class);
    }

    /** Gives up a failed file. */
    public Job giveUp(String id, String key) throws InterruptedException {
        return send(request("DELETE", job(id) + "/files/" + path(key), Map.of(), Body.none()), Job.class);
    }

    /** Posts to a remote's {@code pause}, {@code resume} or {@code adopt}, and gives the remote. */
    public JsonNode steerRemote(String name, String action) throws InterruptedException {
        return send(request("POST", remote(name) + "/" + action, Map.of(), Body.none()), JsonNode.class);
    }

    /** The last delivery to a file. If there is none, that is a failure with {@link Exit#FAILED}. */
    public JsonNode lastDelivery(Location file) throws InterruptedException {
        return send(get(remote(file.remote()) + "/deliveries/" + path(file.path())), JsonNode.class);
    }

    public JobPage jobs(JobStore.Filter filter, int limit) throws InterruptedException {
        String query = parameter(
                        "state", filter.state() == null ? null : filter.state().word())
                + parameter("name", filter.name())
                + parameter("remote", filter.remote())
                + parameter("caller", filter.caller())
                + parameter("schedule", filter.schedule());
        return send(get("jobs?limit=" + limit + query), JobPage.class);
    }

    public List<ScheduleView> schedules() throws InterruptedException {
        return List.of(send(get("schedules"), ScheduleView[].class));
    }

    /** Starts a run unless one is going on. */
    public ScheduleView runSchedule(String name) throws InterruptedException {
        if (name.isBlank()) {
            throw CommandException.usage("The schedule's name is empty");
        }
        return send(
                request("POST", "schedules/" + SdkHttpUtils.urlEncode(name.strip()) + "/run", Map.of(), Body.none()),
                ScheduleView.class);
    }

    public Reloader.Report reload() throws InterruptedException {
        return send(request("POST", "settings/reload", Map.of(), Body.none()), Reloader.Report.class);
    }

    public Listing<JobFile> files(String id, @Nullable FileState state, int limit, @Nullable String cursor)
            throws InterruptedException {
        String query = "?limit=" + limit + parameter("state", state == null ? null : state.word())
                + parameter("cursor", cursor);
        FilePage page = send(get(job(id) + "/files" + query), FilePage.class);
        return new Listing<>(page.items, page.next);
    }

    /** Hands on up to {@code max} files of a location that a filter takes, with keys below it, and counts them. */
    public long forFiles(Location folder, Filter filter, long max, Consumer<RemoteFile> action)
            throws InterruptedException {
        long count = 0;
        String cursor = null;
        do {
            RemoteFilePage page = files(folder, cursor);
            for (RemoteFile file : page.items()) {
                String key = file.key().equals(folder.path())
                        ? folder.name()
                        : file.key().substring(folder.prefix().length());
                if (count < max && filter.takes(key)) {
                    action.accept(new RemoteFile(key, file.size(), file.modifiedAt()));
                    count++;
                }
            }
            cursor = page.next();
        } while (cursor != null && count < max);
        return count;
    }

    private RemoteFilePage files(Location folder, @Nullable String cursor) throws InterruptedException {
        String query = "?limit=" + Listing.MAX_LIMIT + parameter("prefix", folder.path()) + parameter("cursor", cursor);
        return send(get(remote(folder.remote()) + "/files" + query), RemoteFilePage.class);
    }

    /** A job's own route for bodies, as a remote that takes a PUT for each file. */
    public HttpSettings intake(String id, RemoteLimits limits) {
        var files = service.withUrl(uri(job(id) + "/files"));
        return HttpSettings.of("service", files, limits);
    }

    /** TLS would find a wrong file only when it connects, where that looks like an outage. */
    public static void checkAuthority(Path file) {
        try (var in = Files.newInputStream(file)) {
            if (!new String(in.readNBytes(MAX_ANSWER), ISO_8859_1).contains("-----BEGIN CERTIFICATE-----")) {
                throw CommandException.usage(
                        "The authority's file %s holds no certificate in PEM form".formatted(file));
            }
        } catch (IOException _) {
            throw CommandException.usage("The authority's certificate %s cannot be read".formatted(file));
        }
    }

    private static String parameter(String name, @Nullable String value) {
        return value == null ? "" : "&" + name + "=" + SdkHttpUtils.urlEncode(value);
    }

    private static String path(String key) {
        return SdkHttpUtils.urlEncodeIgnoreSlashes(Keys.check(key));
    }

    private static String remote(String name) {
        if (name.isBlank()) {
            throw CommandException.usage("The remote's name is empty");
        }
        return "remotes/" + SdkHttpUtils.urlEncode(name);
    }

    private static String job(String id) {
        if (id.isBlank()) {
            throw CommandException.usage("The job's ID is empty");
        }
        return "jobs/" + SdkHttpUtils.urlEncode(id.strip());
    }

    private URI uri(String route) {
        return URI.create(service.address() + "api/v1/" + route);
    }

    private Request get(String route) {
        return request("GET", route, Map.of(), Body.none());
    }

    private Request request(String method, String route, Map<String, String> more, Body body) {
        var headers = new HashMap<>(more);
        headers.put("Accept", "application/json");
        String target = service.root() + "api/v1/" + route;
        return new Request(method, target, headers, body, MAX_ANSWER, ReplyTimeout.LONG_BODY);
    }

    private <T> T send(Request request, Class<T> type) throws InterruptedException {
        Reply reply;
        try {
            reply = connection.send(request).orThrow();
        } catch (FailureException e) {
            // Without an answer, only TLS can refuse. The rest of that reason is about a remote's settings.
            throw e.failure() instanceof Failure.Refused(String reason)
                    ? CommandException.usage("Cannot speak TLS with %s: %s"
                            .formatted(
                                    address(),
                                    reason.replaceFirst(
                                                    "; [^;]*ca-certificate[^;]*$",
                                                    "; for a private authority, set SLUICE_CA_CERTIFICATE to its PEM file")
                                            .replaceFirst("; [^;]*client-certificate[^;]*$", "")))
                    : new CommandException(
                            Exit.TRY_AGAIN, "No service answers at %s (%s)".formatted(address(), e.getMessage()));
        }
        int status = reply.status();
        if (status == 401) {
            throw CommandException.usage("The service wants its token: set SLUICE_TOKEN to it");
        }
        Exit exit = status >= 500 || status == 429 ? Exit.TRY_AGAIN : Exit.USAGE;
        var stranger =
                new CommandException(exit, "%s answered HTTP %d, and not as Sluice does".formatted(address(), status));
        try {
            if (status / 100 == 2) {
                return JobJson.read(reply.body().toString(), type);
            }
            Problem problem = JobJson.read(reply.body().toString(), Problem.class);
            boolean answersNo = Code.DELIVERY_NOT_FOUND.word().equals(problem.code);
            throw problem.detail == null
                    ? stranger
                    : new CommandException(answersNo ? Exit.FAILED : exit, problem.detail);
        } catch (UncheckedIOException _) {
            throw stranger;
        }
    }
}
