package dev.sluice.cli;

import dev.sluice.app.UrlRemote;
import dev.sluice.remote.Endpoint;
import dev.sluice.remote.HttpSettings;
import dev.sluice.remote.RemoteLimits;
import dev.sluice.remote.wire.PercentEncoding;
import dev.sluice.upload.job.FileState;
import dev.sluice.upload.job.Job;
import dev.sluice.upload.job.JobFile;
import dev.sluice.upload.job.JobJson;
import dev.sluice.upload.job.JobRequest;
import dev.sluice.upload.job.JobState;
import dev.sluice.upload.job.Listing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** The routes of a running service. Every failure is a {@link Complaint}. */
final class ServiceClient {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(60);

    private final Endpoint service;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT)
            .build();

    /** The part of a problem detail that is for people. */
    record Problem(@Nullable String detail) {}

    /** A page of jobs. */
    record JobPage(List<Job> items, @Nullable String next) {}

    /** A page of files. */
    record FilePage(List<JobFile> items, @Nullable String next) {}

    /** A client of the service at this URL, with the token in {@code SLUICE_TOKEN}. */
    ServiceClient(String url, Shell shell) {
        try {
            Endpoint open = Endpoint.of(UrlRemote.isUrl(url) ? url : "http://" + url);
            service = shell.variable("SLUICE_TOKEN")
                    .map(token -> open.withHeader("Authorization", "Bearer " + token))
                    .orElse(open);
        } catch (IllegalArgumentException e) {
            throw Complaint.usage("The server's URL or token cannot be used: " + e.getMessage());
        }
    }

    /** The service's URL, without secrets. */
    String address() {
        return service.address();
    }

    Job create(JobRequest request) throws InterruptedException {
        return send(
                request("jobs")
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(JobJson.write(request))),
                Job.class);
    }

    /** The job as soon as it has finished, or as it is when the time is up. */
    Job await(String id, Duration timeout) throws InterruptedException {
        return send(request(job(id) + (timeout.isZero() ? "" : "?wait=" + timeout.toMillis() + "ms")), Job.class);
    }

    /** Posts to one of a job's routes that take no body, such as {@code pause}. */
    Job steer(String id, String action) throws InterruptedException {
        return send(request(job(id) + "/" + action).POST(HttpRequest.BodyPublishers.noBody()), Job.class);
    }

    JobPage jobs(@Nullable JobState state, int limit) throws InterruptedException {
        return send(request("jobs?limit=" + limit + (state == null ? "" : "&state=" + state.word())), JobPage.class);
    }

    Listing<JobFile> files(String id, FileState state, int limit, @Nullable String cursor) throws InterruptedException {
        String query = "?state=" + state.word() + "&limit=" + limit
                + (cursor == null ? "" : "&cursor=" + PercentEncoding.value(cursor));
        FilePage page = send(request(job(id) + "/files" + query), FilePage.class);
        return new Listing<>(page.items, page.next);
    }

    /** A job's own route for bodies, as a remote that takes a PUT for each file. */
    HttpSettings intake(String id, RemoteLimits limits) {
        var files = new Endpoint(
                uri(job(id) + "/files"), service.headers(), service.tls(), service.stallTimeout(), service.tenant());
        return HttpSettings.of("service", files, limits);
    }

    private static String job(String id) {
        if (id.isBlank()) {
            throw Complaint.usage("The job's ID is empty");
        }
        return "jobs/" + PercentEncoding.value(id.strip());
    }

    private URI uri(String route) {
        return URI.create(service.address() + "api/v1/" + route);
    }

    private HttpRequest.Builder request(String route) {
        var request = HttpRequest.newBuilder(uri(route)).timeout(ANSWER_TIMEOUT).header("Accept", "application/json");
        service.headers().forEach((name, value) -> request.header(name, value.reveal()));
        return request;
    }

    private <T> T send(HttpRequest.Builder request, Class<T> type) throws InterruptedException {
        HttpResponse<String> response;
        try {
            response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        } catch (SSLException e) {
            throw Complaint.usage("Cannot speak TLS with %s: %s".formatted(address(), e.getMessage()));
        } catch (IOException e) {
            throw new Complaint(
                    Exit.TRY_AGAIN,
                    "No service answers at %s (%s)"
                            .formatted(address(), Objects.requireNonNullElse(e.getMessage(), "cannot connect")));
        }
        int status = response.statusCode();
        if (status == 401) {
            throw Complaint.usage("The service wants its token: set SLUICE_TOKEN to it");
        }
        Exit exit = status >= 500 || status == 429 ? Exit.TRY_AGAIN : Exit.USAGE;
        var stranger = new Complaint(exit, "%s answered HTTP %d, and not as Sluice does".formatted(address(), status));
        try {
            if (status / 100 == 2) {
                return JobJson.read(response.body(), type);
            }
            String detail = JobJson.read(response.body(), Problem.class).detail;
            throw detail == null ? stranger : new Complaint(exit, detail);
        } catch (UncheckedIOException _) {
            throw stranger;
        }
    }
}
