package dev.sluice.web;

import dev.sluice.engine.Engine;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** The service is ready while its engine is in touch with the store. A remote's outage is no reason to turn callers away. */
@Readiness
@Singleton
class Ready implements HealthCheck {
    private final Engine engine;

    Ready(Engine engine) {
        this.engine = engine;
    }

    @Override
    public HealthCheckResponse call() {
        return HealthCheckResponse.named("engine").status(engine.ready()).build();
    }
}
