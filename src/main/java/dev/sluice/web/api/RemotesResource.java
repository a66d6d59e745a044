package dev.sluice.web.api;

import com.fasterxml.jackson.annotation.JsonSetter;
import dev.sluice.engine.Engine;
import dev.sluice.engine.RemoteControl;
import dev.sluice.engine.view.RemoteView;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reading remotes and changing their limits. */
@Path("/api/v1/remotes")
@Produces(MediaType.APPLICATION_JSON)
@RunOnVirtualThread
public class RemotesResource {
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
    public List<RemoteView> list() {
        return remotes.list();
    }

    @GET
    @Path("{name}")
    public RemoteView get(String name) {
        return remotes.get(name);
    }

    @PATCH
    @Path("{name}")
    public RemoteView change(String name, Patch patch) {
        return patch.given ? remotes.override(name, patch.maxParallel) : remotes.get(name);
    }
}
