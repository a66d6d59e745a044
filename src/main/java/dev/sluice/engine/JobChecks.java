package dev.sluice.engine;

import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.JobRequest;
import dev.sluice.engine.job.Keys;
import dev.sluice.engine.job.Location;
import dev.sluice.engine.job.Mode;
import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.job.Rules;
import dev.sluice.engine.job.Skip;
import dev.sluice.engine.schedule.Schedule;
import dev.sluice.engine.source.Filter;
import dev.sluice.engine.source.Finder;
import dev.sluice.engine.source.Sources;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Remote;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.settings.Permission;
import java.util.Optional;

/** Rejects a request that needs more of a remote than that can do, or allows. It makes no request itself. */
public record JobChecks(Sources sources, Finder finder, Runnable excludeOlderNodes) {
    /** Checks a job before it is made. */
    public void check(JobRequest request) {
        Location from = request.from();
        Rules rules = request.rules();
        Remote destination = named(sources, request.to().remote(), Code.UNKNOWN_REMOTE);
        if (rules.mode() != Mode.VERIFY) {
            require(destination, Capability.Write.class, Permission.WRITE);
        }
        destination
                .as(Capability.Write.class)
                .flatMap(writer -> writer.objectionTo(request.fields().keySet()))
                .ifPresent(objection -> {
                    throw new Rejection(
                            Code.UNSUITABLE_REMOTE,
                            "The remote '%s' cannot take this job: %s"
                                    .formatted(request.to().remote(), objection));
                });
        if (rules.mode() == Mode.SYNC) {
            require(destination, Capability.Delete.class, Permission.DELETE);
        }
        if (rules.mode() == Mode.SYNC || rules.mode() == Mode.VERIFY) {
            require(
                    destination,
                    rules.mode() == Mode.VERIFY && (rules.oneWay() || !finder.findsAll())
                            ? Capability.Read.class
                            : Capability.Browse.class,
                    Permission.READ);
        }
        if (request.webhook() != null) {
            checkWebhook(request.webhook().to());
        }
        if (from != null) {
            Remote source = checkReadable(from);
            if (finder.needsListing(from)) {
                require(source, Capability.Browse.class, Permission.READ);
            }
            if (rules.mode() == Mode.MOVE) {
                require(source, Capability.Delete.class, Permission.DELETE);
            }
            sources.tree(from, request.to(), new Filter(request.include(), request.exclude()), rules.mode());
        }
        if (!rules.equals(Rules.DEFAULT)
                || request.expectedFiles() != null
                || !request.fields().isEmpty()
                || request.skip() == Skip.UNCHANGED
                || (from != null && sources.mount(from.remote()).isEmpty())) {
            excludeOlderNodes.run();
        }
    }

    /** Checks the request of a schedule, whose source may be away just now. */
    public void checkScheduled(Schedule schedule) {
        try {
            check(schedule.request());
        } catch (Rejection e) {
            if (e.code() != Code.SOURCE_NOT_FOUND
                    && !(e.code() == Code.INVALID_LOCATION && isUnreadable(schedule.from()))) {
                throw new Rejection(
                        Code.INVALID_SETTINGS, "sluice.schedules.%s: %s".formatted(schedule.name(), e.detail()));
            }
        }
    }

    /** Checks the remote of a file that is sent in one call. */
    void checkDestination(String name) {
        require(named(sources, name, Code.REMOTE_NOT_FOUND), Capability.Write.class, Permission.WRITE);
    }

    Remote checkReadable(Location from) {
        Remote source = named(sources, from.remote(), Code.UNKNOWN_REMOTE);
        require(source, Capability.Read.class, Permission.READ);

        return source;
    }

    /** The remote of this name, or a rejection with this code. */
    static Remote named(Sources sources, String name, Code ifUnknown) {
        Remote remote = sources.remotes().get(name);
        if (remote == null) {
            throw new Rejection(
                    ifUnknown,
                    "There is no remote '%s'. The remotes are: %s"
                            .formatted(
                                    Keys.abbreviate(name),
                                    String.join(", ", sources.remotes().keySet())));
        }
        return remote;
    }

    static void require(Remote remote, Class<? extends Capability> capability, Permission permission) {
        Sources.obstacle(remote, capability, permission).ifPresent(obstacle -> {
            throw new Rejection(Code.UNSUITABLE_REMOTE, obstacle);
        });
    }

    private boolean isUnreadable(Location from) {
        try {
            Optional<Capability.Mount> mount = sources.mount(from.remote());
            return mount.isPresent() && mount.get().identify(from.path()).isEmpty();
        } catch (FailureException _) {
            return true;
        }
    }

    private void checkWebhook(Location to) {
        if (!(named(sources, to.remote(), Code.UNKNOWN_REMOTE) instanceof Capability.Webhooks)) {
            throw new Rejection(
                    Code.UNSUITABLE_REMOTE,
                    "'notify' must be on an http remote, which '%s' is not".formatted(to.remote()));
        }
    }
}
