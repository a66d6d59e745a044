package dev.sluice.lab;

import dev.sluice.app.settings.Settings;
import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Rejection;
import jakarta.ws.rs.core.UriInfo;
import java.util.concurrent.TimeUnit;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;
import org.jspecify.annotations.Nullable;

/** What the lab's routes have in common: their root, the switch that turns them off, and the check of their inputs. */
public class Lab {
    public static final String ROOT = "/api/v1/lab";
    public static final String TAG = "Lab";

    private final Settings settings;

    Lab(Settings settings) {
        this.settings = settings;
    }

    /** Goes by the path, before any route is chosen, so that a lab that is off answers every method alike. */
    @ServerRequestFilter(preMatching = true)
    void refuseWhenOff(UriInfo uri) {
        if (!settings.labEnabled() && uri.getPath().startsWith(ROOT)) {
            throw new Rejection(Code.NOT_FOUND, "The lab is off: set sluice.lab.enabled to true");
        }
    }

    public static <T> T required(String name, @Nullable T value) {
        if (value == null) {
            throw Rejection.invalid(name + " is required");
        }
        return value;
    }

    public static long millisSince(long startNanos) {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
    }
}
