package dev.sluice.engine.job;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sluice.remote.settings.RemoteLimits;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a caller asks for. Once made, it has its defaults and is valid but for what depends on the remotes.
 *
 * @param from a folder or file to scan; without it the job takes files until it is closed
 * @param maxParallel null to be limited by the remote alone
 */
public record JobRequest(
        Location to,
        @Nullable Location from,
        @Nullable Integer maxParallel,
        int weight,
        List<String> include,
        List<String> exclude,
        Skip skip,
        @JsonProperty("notify") @Nullable Notify webhook) {

    public static final int MAX_WEIGHT = 1000;

    public JobRequest {
        if (maxParallel != null) {
            checkMaxParallel(maxParallel);
        }
        checkWeight(weight);
        if (from == null && !(include.isEmpty() && exclude.isEmpty())) {
            throw Rejection.invalid("include and exclude filter a scan, so they need 'from'");
        }
        include = List.copyOf(include);
        exclude = List.copyOf(exclude);
    }

    /** An open job with every default. */
    public static JobRequest to(Location to) {
        return of(to, null, null, null, null, null, null, null);
    }

    /** A request in which all but {@code to} may be left out. */
    @JsonCreator
    public static JobRequest of(
            @JsonProperty("to") @Nullable Location to,
            @JsonProperty("from") @Nullable Location from,
            @JsonProperty("maxParallel") @Nullable Integer maxParallel,
            @JsonProperty("weight") @Nullable Integer weight,
            @JsonProperty("include") @Nullable List<String> include,
            @JsonProperty("exclude") @Nullable List<String> exclude,
            @JsonProperty("skip") @Nullable Skip skip,
            @JsonProperty("notify") @Nullable Notify webhook) {
        if (to == null) {
            throw Rejection.invalid("A job needs 'to', a location such as local:photos");
        }
        return new JobRequest(
                to,
                from,
                maxParallel,
                weight == null ? 1 : weight,
                globs("include", include),
                globs("exclude", exclude),
                skip == null ? Skip.NONE : skip,
                webhook);
    }

    public static void checkMaxParallel(int maxParallel) {
        Rejection.checkRange("maxParallel", maxParallel, 1, RemoteLimits.MAX_PARALLEL);
    }

    public static void checkWeight(int weight) {
        Rejection.checkRange("weight", weight, 1, MAX_WEIGHT);
    }

    private static List<String> globs(String field, @Nullable List<String> globs) {
        if (globs != null && globs.stream().anyMatch(Objects::isNull)) {
            throw Rejection.invalid(field + " must be a list of globs, with no null in it");
        }
        return globs == null ? List.of() : globs;
    }
}
