package dev.sluice.web.api;

import com.fasterxml.jackson.annotation.JsonSetter;
import dev.sluice.engine.Engine;
import dev.sluice.engine.RemoteControl;
import dev.sluice.engine.job.Location;
import dev.sluice.engine.queue.RemoteStore;
import dev.sluice.engine.source.FolderPage;
import dev.sluice.engine.source.RemoteFile;
import dev.sluice.engine.view.Listing;
import dev.sluice.engine.view.RemoteView;
import dev.sluice.web.Access;
import dev.sluice.web.memory.RequestMemory;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Reading remotes, listing their files, pausing them and changing their limits. */
@RegisterForReflection(targets = {RemoteFile.class, FolderPage.Page.class, RemoteStore.LastDelivery.class})
@Path("/api/v1/remotes")
@Produces(MediaType.APPLICATION_JSON)
@RunOnVirtualThread
public class RemotesResource {
    /** The memory for a page of a listing, as the remote gives it and as it is parsed. */
    private static final long PER_LISTING = 4 << 20;

    private final RemoteControl remotes;

    /** It has a setter because a field that is null and one that is left out mean different things. */
    @RegisterForReflection
    static final class Patch {
        private boolean given;
        private @Nullable Integer maxParallel;

        @JsonSetter
        void maxParallel(@Nullable Integer value) {
            given = true;
            maxParallel = value;
        }
    }

    RemotesResource(Engine engine) {
        remotes = engine.remotes();
    }

    @GET
    public List<RemoteView> list(RoutingContext request) {
        return RemoteView.shownTo(Access.callerOf(request), remotes.list());
    }

    @GET
    @Path("{name}")
    public RemoteView get(String name, RoutingContext request) {
        return remotes.get(Access.callerOf(request), name);
    }

    @GET
    @Path("{name}/files")
    public Object files(
            String name,
            @RestQuery @Nullable String prefix,
            @RestQuery @Nullable String shallow,
            @RestQuery @Nullable String limit,
            @RestQuery @Nullable String cursor,
            RoutingContext request)
            throws InterruptedException {
        var folder = new Location(name, prefix == null ? "" : prefix.replaceFirst("/\\z", ""));
        int count = Listing.checkLimit(Query.limit(limit));
        RequestMemory.of(request).reserve(PER_LISTING + JobsResource.PER_ITEM * count);
        return Query.flag("shallow", shallow)
                ? remotes.folder(Access.callerOf(request), folder, count, cursor)
                : remotes.files(Access.callerOf(request), folder, count, cursor);
    }

    @PATCH
    @Path("{name}")
    public RemoteView change(String name, Patch patch) {
        return patch.given ? remotes.override(name, patch.maxParallel) : remotes.get(name);
    }

    @POST
    @Path("{name}/pause")
    public RemoteView pause(String name) {
        return remotes.setPaused(name, true);
    }

    @POST
    @Path("{name}/resume")
    public RemoteView resume(String name) {
        return remotes.setPaused(name, false);
    }

    @POST
    @Path("{name}/adopt")
    public RemoteView adopt(String name) {
        return remotes.adopt(name);
    }
}
