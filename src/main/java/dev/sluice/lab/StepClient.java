package dev.sluice.lab;

import io.quarkus.rest.client.reactive.Url;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.net.URI;
import org.eclipse.microprofile.rest.client.inject.RegisterRestClient;
import org.jboss.resteasy.reactive.RestHeader;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The typed client of {@link StepRoute}. Each call names its address, for the port may be chosen at start-up. */
@Path(StepRoute.PATH)
@RegisterRestClient(configKey = "lab", baseUri = "http://127.0.0.1")
public interface StepClient {
    @GET
    Uni<StepRoute.Result> prepend(
            @Url URI service,
            @RestHeader("Authorization") @Nullable String authorization,
            @RestQuery String prefix,
            @RestQuery String input);
}
