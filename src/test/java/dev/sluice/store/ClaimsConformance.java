package dev.sluice.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.FileState;
import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobFile;
import dev.sluice.engine.job.JobState;
import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.queue.Change;
import dev.sluice.engine.queue.ClaimStore;
import dev.sluice.engine.queue.OutboxStore;
import dev.sluice.engine.queue.PartStore;
import dev.sluice.engine.queue.RemoteStore;
import dev.sluice.engine.queue.model.Claim;
import dev.sluice.engine.queue.model.Delivery;
import dev.sluice.engine.queue.model.LaneId;
import dev.sluice.engine.queue.model.Lease;
import dev.sluice.engine.queue.model.NewFile;
import dev.sluice.engine.queue.model.Outcome;
import dev.sluice.engine.queue.model.Steering;
import dev.sluice.engine.queue.model.WriteAttempt;
import dev.sluice.remote.capability.Checkpoint;
import dev.sluice.remote.settings.Place;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What every store does with files on their way. */
abstract class ClaimsConformance extends StoreFixture {
    ClaimsConformance(Opener opener) {
        super(opener);
    }

    @Test
    void claimsThatRaceNeverShareAFile() {
        job(
                "{'to': 'out:'}",
                IntStream.range(0, 200).mapToObj("f%03d"::formatted).toArray(String[]::new));
        LaneId lane = onlyLane();

        var claims = new ArrayList<>(IntStream.range(100, 108)
                .boxed()
                .gather(Gatherers.mapConcurrent(8, ticket -> store.claims().claim(lease, lane, ADDRESS, 25, ticket)))
                .flatMap(claimed -> claimed.claims().stream())
                .toList());
        claims.addAll(claimAll());

        assertThat(claims).extracting(Claim::key).hasSize(200).doesNotHaveDuplicates();
    }

    @Test
    void aRepeatedTicketGivesTheClaimsOfACallWhoseAnswerWasLost() {
        job("{'to': 'out:'}", "a", "b", "c");
        store.claims().claim(lease, onlyLane(), ADDRESS, 2, 77);

        assertThat(store.claims().claim(lease, onlyLane(), ADDRESS, 0, 77).claims())
                .extracting(Claim::key)
                .containsExactly("a", "b");
    }

    @Test
    void anOutcomeCountsOnce() {
        String job = job("{'to': 'out:'}", "a");
        store.jobs().doneAdding(job);
        Claim claim = claimAll().getFirst();

        record(done(claim));
        record(failed(claim));

        assertThat(get(job).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(file(job, "a")).isEqualTo(new JobFile("a", FileState.DONE, 10, "sha", 1, null, now, null, null));
        assertThat(changes).filteredOn(Change.Finished.class::isInstance).hasSize(1);
    }

    @Test
    void aLateWriteFromAnEndedLeaseChangesNothing() {
        String job = job("{'to': 'out:'}", "a");
        Claim stale = claimAll().getFirst();
        Lease old = replaceLease();

        assertThat(store.claims().claim(old, onlyLane(), ADDRESS, 9, 0).claims())
                .isEmpty();
        Claim fresh = claimAll().getFirst();
        store.claims().record(old, List.of(failed(stale)));
        store.claims().record(old, List.of(failed(fresh)));
        record(failed(stale));

        assertThatThrownBy(() -> store.parts().checkpoint(old, stale).add(new Checkpoint.Part(1, "e")))
                .isInstanceOf(PartStore.ClaimLost.class);
        assertThat(store.leases().renew(old, LONG, List.of(), IDLE)).isEmpty();
        assertThat(file(job, "a").state()).isEqualTo(FileState.QUEUED);
    }

    @Test
    void aRetryWaitsUntilItIsDueAndThenGoesFirst() {
        String job = job("{'to': 'out:'}", "a");
        Instant due = now.plusSeconds(5);
        endAll(claim -> new Outcome.Retry(claim, "500\0", due));

        assertThat(claim(onlyLane(), 9))
                .returns(List.of(), ClaimStore.Claimed::claims)
                .returns(due, ClaimStore.Claimed::nextRetry);
        store.files().append(job, List.of(listed("b")), new WriteAttempt());
        now = due;

        assertThat(claim(onlyLane(), 1).claims())
                .singleElement()
                .returns("a", Claim::key)
                .returns(1, Claim::attempts);
    }

    @Test
    void aDeferredFileGoesToTheBackAndAReturnedOneKeepsItsPlace() {
        job("{'to': 'out:'}", "deferred", "returned", "waiting");
        List<Claim> claims = claim(onlyLane(), 2).claims();
        now = now.plusSeconds(1);

        record(new Outcome.Deferred(claims.get(0), "down"), new Outcome.Returned(claims.get(1), false));

        assertThat(claimAll())
                .allMatch(claim -> claim.attempts() == 0)
                .extracting(Claim::key)
                .containsExactly("returned", "waiting", "deferred");
    }

    @Test
    void aPausedJobGivesNothing() {
        String job = job("{'to': 'out:'}", "a");
        LaneId lane = onlyLane();

        steer(job, Steering.Mode.PAUSE);
        assertThat(claim(lane, 9).claims()).isEmpty();
        steer(job, Steering.Mode.RUN);
        assertThat(claim(lane, 9).claims()).hasSize(1);
    }

    @Test
    void onePathHasOneClaimAtATime() {
        job("{'to': 'out:x'}", "a");
        String second = job("{'to': 'out:'}", "x/a");

        List<Claim> first = claimAll();
        assertThat(first).hasSize(1);
        record(done(first.getFirst()));

        assertThat(changes).contains(new Change.PathsFreed());
        assertThat(claimAll()).extracting(Claim::job).containsExactly(second);
    }

    @Test
    void bodiesForOnePathGoInTheOrderAcceptedAndAreDiscardedOnceDone() {
        store.files().appendAlone(request("{'to': 'out:'}"), body("a", "older"), null, new WriteAttempt());
        store.files().appendAlone(request("{'to': 'out:'}"), body("a", "newer"), null, new WriteAttempt());
        endAll(claim -> new Outcome.Retry(claim, "500", now.plusSeconds(1)));

        assertThat(claim(onlyLane(), 9))
                .returns(List.of(), ClaimStore.Claimed::claims)
                .returns(true, ClaimStore.Claimed::blocked);
        assertThat(discarded()).isEmpty();
        now = now.plusSeconds(1);
        endAll(StoreFixture::done);
        assertThat(discarded()).containsExactly("older");
        endAll(StoreFixture::done);
        assertThat(discarded()).containsExactly("newer");
    }

    @Test
    void bodiesThatWaitForTheirPathGoOnHoweverTheEarlierOnesEnd() {
        var jobs = new ArrayList<String>();
        for (String name : List.of("a1", "b1", "a2", "b2", "a3", "b3", "a4")) {
            jobs.add(store.files()
                    .appendAlone(request("{'to': 'out:'}"), body(name.substring(0, 1), name), null, new WriteAttempt())
                    .job()
                    .id());
        }
        List<Claim> first = claimAll();
        assertThat(first).extracting(Claim::job).containsExactly(jobs.get(0), jobs.get(1));
        assertThat(file(jobs.get(2), "a"))
                .returns(FileState.QUEUED, JobFile::state)
                .returns(null, JobFile::nextAttemptAt);

        steer(jobs.get(2), Steering.Mode.CANCEL);
        store.cleanup().cancelFiles();
        assertThat(claimAll()).isEmpty();
        record(failed(first.getFirst()), done(first.getLast()));
        assertThat(claimAll()).extracting(Claim::job).containsExactly(jobs.get(3), jobs.get(4));

        replaceLease();
        endAll(StoreFixture::done);
        assertThat(claimAll()).extracting(Claim::job).containsExactly(jobs.get(5), jobs.get(6));
    }

    @Test
    void filesThatComeOneByOneAtOnceEachGetTheirOwnAnswer() throws InterruptedException {
        String job = job("{'to': 'out:'}");
        var requests = new ArrayList<Callable<String>>();
        for (int i = 0; i < 120; i++) {
            NewFile.Body body = body("key " + i / 4, "content " + i / 2);
            requests.add(() -> {
                var attempt = new WriteAttempt();
                try {
                    return store.files()
                                    .append(job, List.of(body), attempt)
                                    .repeats()
                                    .get(0)
                            ? "repeat"
                            : "added";
                } catch (Rejection e) {
                    return e.code() + (attempt.abandon() ? "" : " in doubt");
                }
            });
        }
        try (var fibers = Executors.newVirtualThreadPerTaskExecutor()) {
            assertThat(fibers.invokeAll(requests).stream()
                            .collect(Collectors.groupingBy(Future::resultNow, Collectors.counting())))
                    .isEqualTo(Map.of("added", 30L, "repeat", 30L, Code.KEY_CONFLICT.toString(), 60L));
        }
        assertThat(get(job).files().total()).isEqualTo(30);
    }

    @Test
    void whatWasDeliveredIsVoidOnceAnotherWriteMayHaveLanded() {
        job("{'to': 'out:'}", "a");
        endAll(StoreFixture::done);
        job("{'to': 'out:', 'skip': 'sent-unchanged'}", "a");

        assertThat(claimAll()).extracting(Claim::delivered).containsExactly(new Delivery(10, 1, "sha"));
        replaceLease();
        assertThat(claimAll()).extracting(Claim::delivered).containsOnlyNulls().hasSize(1);
    }

    @Test
    void partsOutliveTheirLeaseAndAreAbortedWhenTheFileFails() {
        job("{'to': 'out:big'}", "a");
        var plan = new Checkpoint.Plan("upload-1", 5, "v1");
        Checkpoint before = store.parts().checkpoint(lease, claimAll().getFirst());
        before.begin(plan);
        before.add(new Checkpoint.Part(2, "e2"));
        replaceLease();
        Claim claim = claimAll().getFirst();

        assertThat(store.parts().checkpoint(lease, claim).load())
                .contains(new Checkpoint.Saved(plan, List.of(new Checkpoint.Part(2, "e2"))));
        record(failed(claim));

        assertThat(store.outbox().claim(lease, "out", 9).messages())
                .singleElement()
                .returns("big/a", OutboxStore.Message::path)
                .returns(new OutboxStore.Abort("upload-1"), OutboxStore.Message::content);
    }

    @Test
    void aWebhookIsCommittedWithTheFinishAndKeptUntilItIsRemoved() {
        store.jobs().doneAdding(job("{'to': 'out:', 'notify': {'to': 'hooks:done'}}"));
        OutboxStore.Message first =
                store.outbox().claim(lease, "hooks", 9).messages().getFirst();

        store.outbox().postpone(lease, first, now.plusSeconds(1), "HTTP 500");
        assertThat(store.outbox().claim(lease, "hooks", 9))
                .isEqualTo(new OutboxStore.Due(List.of(), now.plusSeconds(1)));
        now = now.plusSeconds(1);
        assertThat(store.outbox().claim(lease, "hooks", 9).messages()).hasSize(1);
        store.outbox().remove(replaceLease(), first, null);
        OutboxStore.Message again =
                store.outbox().claim(lease, "hooks", 9).messages().getFirst();
        store.outbox().remove(lease, again, null);

        assertThat(again)
                .returns(first.content(), OutboxStore.Message::content)
                .returns(1, OutboxStore.Message::attempts);
        assertThat(store.outbox().claim(lease, "hooks", 9).messages()).isEmpty();
    }

    @Test
    void aDoubtOutlastsFailuresRetriesAndACancelAndEndsWithADelivery() {
        String job = job("{'to': 'out:'}", "a", "b", "c");
        List<Claim> claims = claimAll();
        record(
                new Outcome.InDoubt(failed(claims.get(0))),
                new Outcome.InDoubt(new Outcome.Returned(claims.get(1), true)),
                failed(claims.get(2)));
        assertThat(file(job, "a").reason()).isEqualTo("It was refused. It may have arrived");
        assertThat(file(job, "c").reason()).isEqualTo("It was refused");

        endAll(StoreFixture::done);
        store.jobs().retry(job);
        steer(job, Steering.Mode.CANCEL);
        store.cleanup().cancelFiles();

        assertThat(store.files().list(job, null, "", 9))
                .extracting(JobFile::reason)
                .containsExactly("The job was cancelled. It may have arrived", null, "The job was cancelled");
    }

    @Test
    void onlyWhatADeadNodeHadClaimedMayHaveArrived() {
        String job = job("{'to': 'out:'}", "a", "b");
        claim(onlyLane(), 1);

        replaceLease();

        assertThat(file(job, "a").reason()).endsWith("It may have arrived");
        assertThat(file(job, "b").reason()).isNull();
    }

    @Test
    void aReplacedBodyKeepsItsDoubtAndAReplacedOrGivenUpBodyLeavesTheSpool() {
        String job = job("{'to': 'out:'}");
        store.files().append(job, List.of(body("a", "old"), body("b", "unwanted")), new WriteAttempt());
        store.jobs().doneAdding(job);
        endAll(claim -> new Outcome.InDoubt(failed(claim)));

        assertThat(store.files().giveUp(job, "b").reason()).startsWith("1 of 2 files failed, such as a");
        assertThat(store.files()
                        .replace(job, body("a", "new"), new WriteAttempt())
                        .job()
                        .state())
                .isEqualTo(JobState.RUNNING);

        assertThat(file(job, "a").reason()).endsWith("It may have arrived");
        assertThat(discarded()).containsExactlyInAnyOrder("old", "unwanted");
        endAll(StoreFixture::done);
        assertThat(get(job))
                .extracting(Job::state, Job::reason)
                .containsExactly(JobState.CANCELLED, "1 of 2 files were given up");
    }

    @Test
    void theLastDeliveryIsKeptWhenItsRecordIsVoidedAndIsNotAnotherTenants() {
        String job = job("{'to': 'out:in'}", "a");
        endAll(StoreFixture::done);
        assertThat(store.remotes().lastDelivery(ADDRESS, "in/a"))
                .contains(new RemoteStore.LastDelivery(job, 10, "sha", now, true));

        job("{'to': 'out:in'}", "a", "b");
        claimAll();
        replaceLease();
        endAll(StoreFixture::failed);

        assertThat(store.remotes().lastDelivery(ADDRESS, "in/a"))
                .contains(new RemoteStore.LastDelivery(job, 10, "sha", now, false));
        assertThat(store.remotes().lastDelivery(ADDRESS, "in/b")).isEmpty();
        var other = new Place(ADDRESS.address(), "1".repeat(Place.TENANT_LENGTH), false);
        assertThat(store.remotes().lastDelivery(other, "in/a")).isEmpty();
    }

    @Test
    void aWebhookThatWasGivenUpShowsInItsJobAndCanBeSentAgain() {
        String job = job("{'to': 'out:', 'notify': {'to': 'hooks:done'}}");
        store.jobs().doneAdding(job);
        OutboxStore.Message first =
                store.outbox().claim(lease, "hooks", 9).messages().getFirst();
        store.outbox().postpone(lease, first, now.plusSeconds(60), "HTTP 500");
        assertThat(store.jobs().notifyAgain(job).webhook())
                .isEqualTo(new Job.Webhook(Job.Webhook.State.PENDING, 1, "HTTP 500"));
        store.cleanup().clearUntrackedWebhooks();

        store.outbox()
                .remove(
                        lease,
                        store.outbox().claim(lease, "hooks", 9).messages().getFirst(),
                        "HTTP 404");
        assertThat(get(job).webhook()).isEqualTo(new Job.Webhook(Job.Webhook.State.FAILED, 2, "HTTP 404"));
        assertThat(store.outbox().failingWebhooks()).isEqualTo(Map.of("hooks", 1L));

        store.jobs().notifyAgain(job);
        OutboxStore.Message again =
                store.outbox().claim(lease, "hooks", 9).messages().getFirst();
        store.outbox().remove(lease, again, null);
        assertThat(again.content()).extracting("eventId").isEqualTo(((OutboxStore.Webhook) first.content()).eventId());
        assertThat(get(job).webhook()).isEqualTo(new Job.Webhook(Job.Webhook.State.DELIVERED, 1, null));
        assertThat(store.outbox().failingWebhooks()).isEmpty();
    }
}
