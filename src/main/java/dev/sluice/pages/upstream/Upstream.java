package dev.sluice.pages.upstream;

import dev.sluice.concurrent.flow.Gate;
import dev.sluice.concurrent.flow.Lane;
import dev.sluice.concurrent.flow.Slot;
import dev.sluice.pages.Address;
import dev.sluice.pages.PageException;
import dev.sluice.pages.PageException.Kind;
import dev.sluice.pages.PageLimits;
import dev.sluice.pages.memory.PageMemory;
import dev.sluice.remote.Failure;
import dev.sluice.remote.Result;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.capability.Capability.Query.Answer;
import dev.sluice.remote.capability.Capability.Query.Get;
import dev.sluice.remote.limit.RemoteStatus;
import dev.sluice.remote.limit.Throttle;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A remote as pages see it. All pages share one lane at its gate, so however many they are, together they take turns with
 * each upload job as its equal.
 */
public final class Upstream {
    private final Capability.Query reads;
    private final Throttle throttle;
    private final Lane lane;

    /** Admits requests to the lane. Each has borrowed room for the longest answer, so not all may wait there. */
    private final Gate borrowers = new Gate(1);

    private final Lane borrowing = borrowers.lane();

    public Upstream(Capability.Query reads, Throttle throttle) {
        this.reads = reads;
        this.throttle = throttle;
        lane = throttle.gate().lane();
    }

    /**
     * A queue for one page, which lets no more of its requests into the shared lane than the remote could serve at once.
     * So a page of ten calls never waits behind all of another page's thousand.
     */
    public Lane window() {
        return new Gate(throttle.status().maxParallel()).lane();
    }

    public boolean isOf(Capability.Query remote) {
        return reads.equals(remote);
    }

    /** The call to an address, with those of a visitor's headers that may go there. */
    public UpstreamCall call(Address address, Function<String, Optional<String>> visitorsHeaders) {
        var headers = new HashMap<String, String>();
        passHeaders(address).forEach(name -> visitorsHeaders.apply(name).ifPresent(value -> headers.put(name, value)));
        return new UpstreamCall(this, address, Map.copyOf(headers));
    }

    /** The headers on which the answer at an address may depend. */
    public List<String> passHeaders(Address address) {
        return reads.passHeaders().stream().filter(address.options()::passes).toList();
    }

    /** The answer, of any status. Its body is counted in the memory. */
    Answer get(UpstreamCall call, PageMemory memory) throws InterruptedException {
        borrowers.setLimit(mostBorrowers(memory.limit()));
        try (Slot _ = borrowing.take();
                var _ = memory.borrow(PageLimits.ANSWER_BYTES)) {
            Answer answer = get(call.address(), call.headers());
            memory.add(answer.status() / 100 == 2 ? answer.body().length : 0);
            return answer;
        }
    }

    /** Enough to keep every slot busy and a request waiting, but never so many that they have over half the memory. */
    private int mostBorrowers(long memory) {
        int answers = Math.clamp(memory / PageLimits.ANSWER_BYTES, 2, Integer.MAX_VALUE);
        return Math.clamp(throttle.status().maxParallel() + 1L, answers / 16, answers / 2);
    }

    private Answer get(Address address, Map<String, String> headers) throws InterruptedException {
        var get = new Get(address.target(), PageLimits.ANSWER_BYTES, headers, address.isOptional());
        return switch (reads.get(get, lane)) {
            case Result.Ok<Answer>(Answer answer) -> answer;
            case Result.Failed<Answer>(Failure failure) ->
                throw new PageException(Kind.UPSTREAM, address + ": " + failure.reason());
        };
    }

    /** Why the remote is held, if it is and has no request open that might yet be answered. */
    public Optional<String> outage() {
        RemoteStatus status = throttle.status();
        return status.state() == RemoteStatus.State.HELD && status.active() == 0
                ? Optional.ofNullable(status.problem()).map(problem -> "the remote is held: " + problem.reason())
                : Optional.empty();
    }
}
