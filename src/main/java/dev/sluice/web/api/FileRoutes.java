package dev.sluice.web.api;

import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.upload.Bodies;
import dev.sluice.upload.Intake;
import dev.sluice.upload.Jobs;
import dev.sluice.upload.Uploader;
import dev.sluice.upload.job.Code;
import dev.sluice.upload.job.Job;
import dev.sluice.upload.job.JobJson;
import dev.sluice.upload.job.ListedFile;
import dev.sluice.upload.job.Rejection;
import dev.sluice.web.Access;
import dev.sluice.web.StrictJson;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.MediaType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The routes that carry a key or a file. They match the path as it was sent and stream their own bodies, because a
 * Jakarta REST resource sees a path only after {@code ..} and {@code //} are resolved and all after a {@code ;} is cut.
 */
@Singleton
class FileRoutes {
    private static final Pattern PATH =
            Pattern.compile("/api/v1/(jobs|remotes)/([^/]+)/files(?:/(.*))?", Pattern.DOTALL);

    private final Jobs jobs;
    private final Intake intake;
    private final StrictJson json;

    FileRoutes(Uploader uploader, StrictJson json) {
        this.jobs = uploader.jobs();
        this.intake = uploader.intake();
        this.json = json;
    }

    /** Comes before Quarkus's limit on bodies. The spool has its own. */
    void install(@Observes Router router) {
        router.route().order(Access.ORDER + 1).handler(this::route);
    }

    private void route(RoutingContext context) {
        Matcher path = PATH.matcher(context.request().path());
        if (!path.matches()) {
            context.next();
            return;
        }
        String owner = Escapes.decode(path.group(2), Code.INVALID_REQUEST);
        String key = Escapes.decode(Objects.requireNonNullElse(path.group(3), ""), Code.INVALID_KEY);
        switch (context.request().method().name() + " " + path.group(1) + (key.isEmpty() ? "" : " key")) {
            case "PUT remotes key", "PUT remotes" -> sendAlone(context, owner, key);
            case "PUT jobs key", "PUT jobs" -> addOne(context, owner, key);
            case "POST jobs" -> addMany(context, owner);
            case "GET jobs key", "HEAD jobs key" -> answer(context, 200, Fibers.uni(() -> jobs.file(owner, key)));
            case "GET jobs", "HEAD jobs" -> context.next();
            default -> context.fail(405);
        }
    }

    private void sendAlone(RoutingContext context, String remote, String key) {
        HttpServerRequest request = context.request();
        Duration patience = Query.patience(request.getParam("wait"));
        String idempotencyKey = request.getHeader("Idempotency-Key");
        var body = new RequestBody(request);
        accept(context, patience, () -> spool(body, key, intake.bodyFor(remote, idempotencyKey)));
    }

    private void addOne(RoutingContext context, String job, String key) {
        var body = new RequestBody(context.request());
        accept(context, Duration.ZERO, () -> spool(body, key, intake.bodiesFor(job)));
    }

    private void addMany(RoutingContext context, String job) {
        var body = new RequestBody(context.request());
        accept(
                context,
                Duration.ZERO,
                () -> body.is(MediaType.MULTIPART_FORM_DATA) ? addForm(job, body) : addList(job, body));
    }

    private static Job spool(RequestBody body, String key, Bodies bodies) throws IOException, InterruptedException {
        try (bodies) {
            // What curl says of any body, when it is told nothing.
            String type = body.is(MediaType.APPLICATION_FORM_URLENCODED) ? null : body.contentType();
            body.drainTo(bodies.open(key, type, body.announcedSize())::write);
            return bodies.commit();
        }
    }

    private Job addForm(String job, RequestBody body) throws IOException, InterruptedException {
        try (Bodies bodies = intake.bodiesFor(job)) {
            var form = new Form(String.valueOf(body.contentType()), (key, type) -> bodies.open(key, type, 0));
            body.drainTo(form::read);
            form.checkComplete();
            return bodies.commit();
        }
    }

    private Job addList(String job, RequestBody body) throws IOException, InterruptedException {
        json.checkSize(body.announcedSize());
        var text = new ByteArrayOutputStream();
        body.drainTo(chunk -> {
            json.checkSize((long) text.size() + chunk.length);
            text.write(chunk);
        });
        List<ListedFile> files = Arrays.asList(json.read(text.toByteArray(), ListedFile[].class));
        if (files.contains(null)) {
            throw new Rejection(Code.INVALID_REQUEST, "'[%d]' must be an object".formatted(files.indexOf(null)));
        }
        return intake.addListed(job, files);
    }

    /**
     * Answers 202 once the work has made the request durable. A caller that hangs up must not interrupt that work,
     * which shares the sync of the spool's folder with other requests; it notices by itself that the body broke off.
     */
    private void accept(RoutingContext context, Duration patience, Callable<Job> work) {
        Uni<Job> accepted = Uni.createFrom()
                .emitter(emitter -> Thread.startVirtualThread(() -> {
                    try {
                        emitter.complete(work.call());
                    } catch (Throwable e) {
                        emitter.fail(e);
                    }
                }));
        if (patience.isPositive()) {
            // The body is safe whatever becomes of the wait, so the answer stays 202.
            accepted = accepted.chain(job -> Fibers.uni(() -> jobs.await(job.id(), patience))
                    .onFailure(Rejection.class)
                    .recoverWithItem(job));
        }
        answer(
                context,
                202,
                accepted.invoke(
                        job -> context.response().putHeader(HttpHeaders.LOCATION, JobsResource.PATH + "/" + job.id())));
    }

    private static void answer(RoutingContext context, int status, Uni<?> result) {
        var loop = context.vertx().getOrCreateContext();
        Cancellable running = result.map(JobJson::write)
                .emitOn(task -> loop.runOnContext(_ -> task.run()))
                .subscribe()
                .with(
                        text -> {
                            var _ = context.response()
                                    .setStatusCode(status)
                                    .putHeader(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_JSON)
                                    .end(text);
                        },
                        context::fail);
        context.addEndHandler(_ -> running.cancel());
    }
}
