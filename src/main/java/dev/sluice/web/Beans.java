package dev.sluice.web;

import dev.sluice.app.Application;
import dev.sluice.app.settings.Settings;
import dev.sluice.app.settings.SettingsFile;
import dev.sluice.engine.Engine;
import dev.sluice.web.memory.MemoryBudget;
import io.quarkus.arc.DefaultBean;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.vertx.core.Vertx;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.util.Map;
import java.util.Optional;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** Makes the plain objects below this package injectable, and ties the engine's life to the service's. */
@Singleton
class Beans {
    @Produces
    @Singleton
    @DefaultBean
    Settings settings() {
        return Service.settings().orElseGet(() -> SettingsFile.load(Optional.empty(), Map.of(), System.getenv()));
    }

    @Produces
    @Singleton
    Application application(Settings settings, Vertx vertx) {
        return Application.open(settings, vertx);
    }

    @Produces
    @Singleton
    Engine engine(Application application) {
        return application.engine();
    }

    @Produces
    @Singleton
    MemoryBudget memoryBudget() {
        return MemoryBudget.forHeap(Runtime.getRuntime().maxMemory());
    }

    /** The service is ready while its engine is in touch with the store. A remote's outage is no reason to turn callers away. */
    @Produces
    @Singleton
    @Readiness
    HealthCheck ready(Engine engine) {
        return () -> HealthCheckResponse.named("engine").status(engine.ready()).build();
    }

    /** Comes after the other observers, so that nothing is sent if one of them finds that the service cannot start. */
    void start(@Observes @Priority(Interceptor.Priority.LIBRARY_AFTER) StartupEvent event, Engine engine) {
        engine.start();
    }

    void stop(@Observes ShutdownEvent event, Application application) {
        application.close();
    }
}
