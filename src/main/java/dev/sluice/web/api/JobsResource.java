package dev.sluice.web.api;

import com.fasterxml.jackson.annotation.JsonSetter;
import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.upload.JobChange;
import dev.sluice.upload.Jobs;
import dev.sluice.upload.Uploader;
import dev.sluice.upload.job.FileState;
import dev.sluice.upload.job.Job;
import dev.sluice.upload.job.JobFile;
import dev.sluice.upload.job.JobRequest;
import dev.sluice.upload.job.JobState;
import dev.sluice.upload.job.ListedFile;
import dev.sluice.upload.job.Listing;
import dev.sluice.upload.job.Rejection;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.common.annotation.Blocking;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import org.jboss.resteasy.reactive.RestHeader;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jboss.resteasy.reactive.RestStreamElementType;
import org.jspecify.annotations.Nullable;

/** Making, reading and steering jobs. The routes that carry a key or a file are in {@link FileRoutes}. */
@Path(JobsResource.PATH)
@Produces(MediaType.APPLICATION_JSON)
@RunOnVirtualThread
@RegisterForReflection(
        targets = {
            Listing.class,
            JobFile.class,
            ListedFile.class,
            ListedFile[].class,
            JobRequest.class,
            JobsResource.Patch.class
        })
public class JobsResource {
    static final String PATH = "/api/v1/jobs";

    private static final Duration BETWEEN_EVENTS = Duration.ofMillis(250);

    private final Jobs jobs;

    /** It has setters because a field that is null and one that is left out mean different things. */
    static final class Patch {
        private JobChange change = new JobChange(false, null, null);

        @JsonSetter
        void maxParallel(@Nullable Integer maxParallel) {
            change = new JobChange(true, maxParallel, change.weight());
        }

        @JsonSetter
        void weight(@Nullable Integer weight) {
            change = new JobChange(change.setsMaxParallel(), change.maxParallel(), weight == null ? 1 : weight);
        }
    }

    JobsResource(Uploader uploader) {
        jobs = uploader.jobs();
    }

    @POST
    public RestResponse<Job> create(
            @RestHeader("Idempotency-Key") @Nullable String idempotencyKey, JobRequest request) {
        Job job = jobs.create(request, idempotencyKey);
        return RestResponse.ResponseBuilder.create(RestResponse.Status.CREATED, job)
                .header(HttpHeaders.LOCATION, PATH + "/" + job.id())
                .build();
    }

    @GET
    public Listing<Job> list(
            @RestQuery @Nullable String state, @RestQuery @Nullable String limit, @RestQuery @Nullable String cursor) {
        return jobs.list(Query.optional(state, JobState::parse), Query.limit(limit), cursor);
    }

    /** Gives a Uni so that the wait ends when the caller hangs up. */
    @GET
    @Path("{id}")
    @Blocking
    public Uni<Job> get(String id, @RestQuery @Nullable String wait) {
        Duration patience = Query.patience(wait);
        // A second fiber would queue once more behind the transfers.
        return patience.isZero() ? Uni.createFrom().item(jobs.get(id)) : Fibers.uni(() -> jobs.await(id, patience));
    }

    @PATCH
    @Path("{id}")
    public Job change(String id, Patch patch) {
        return jobs.change(id, patch.change);
    }

    @DELETE
    @Path("{id}")
    public void forget(String id, @RestQuery @Nullable String force) {
        jobs.forget(id, Query.flag("force", force));
    }

    @GET
    @Path("{id}/files")
    @Produces({MediaType.APPLICATION_JSON, FilesCsv.MEDIA_TYPE})
    public Response files(
            String id,
            @RestQuery @Nullable String state,
            @RestQuery @Nullable String limit,
            @RestQuery @Nullable String cursor,
            HttpHeaders headers,
            HttpServerRequest request) {
        FileState wanted = Query.optional(state, FileState::parse);
        if (FilesCsv.isFirstOf(headers.getAcceptableMediaTypes())) {
            var csv = new FilesCsv(after -> jobs.files(id, wanted, Listing.MAX_LIMIT, after), request.connection());
            return Response.ok(csv, FilesCsv.MEDIA_TYPE + ";charset=UTF-8").build();
        }
        return Response.ok(jobs.files(id, wanted, Query.limit(limit), cursor), MediaType.APPLICATION_JSON)
                .build();
    }

    /** A stream that the store's absence cuts simply ends: a client that connects again is told why. */
    @GET
    @Path("{id}/events")
    @Produces(MediaType.SERVER_SENT_EVENTS)
    @RestStreamElementType(MediaType.APPLICATION_JSON)
    @Blocking
    public Multi<Job> events(String id) {
        Job first = jobs.get(id);
        if (first.state().finished()) {
            return Multi.createFrom().item(first);
        }
        Multi<Job> rest = Fibers.uni(() -> jobs.await(id, BETWEEN_EVENTS))
                .repeat()
                .whilst(job -> !job.state().finished())
                .onFailure(Rejection.class)
                .recoverWithCompletion();
        return Multi.createFrom().item(first).onCompletion().switchTo(rest);
    }

    @POST
    @Path("{id}/done-adding")
    public Job doneAdding(String id) {
        return jobs.doneAdding(id);
    }

    @POST
    @Path("{id}/pause")
    public Job pause(String id) {
        return jobs.pause(id);
    }

    @POST
    @Path("{id}/resume")
    public Job resume(String id) {
        return jobs.resume(id);
    }

    @POST
    @Path("{id}/cancel")
    public Job cancel(String id) throws InterruptedException {
        return jobs.cancel(id);
    }

    @POST
    @Path("{id}/retry")
    public Job retry(String id) {
        return jobs.retry(id);
    }
}
