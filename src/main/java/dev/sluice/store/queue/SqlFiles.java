package dev.sluice.store.queue;

import dev.sluice.engine.caller.Owner;
import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.FileState;
import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobFile;
import dev.sluice.engine.job.JobJson;
import dev.sluice.engine.job.JobRequest;
import dev.sluice.engine.job.JobState;
import dev.sluice.engine.job.Keys;
import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.queue.FileStore;
import dev.sluice.engine.queue.model.Idempotency;
import dev.sluice.engine.queue.model.NewFile;
import dev.sluice.engine.queue.model.WriteAttempt;
import dev.sluice.remote.capability.Receipt;
import dev.sluice.remote.trace.Tracing;
import dev.sluice.store.SqlRemotes;
import dev.sluice.store.bodies.WriteGroups;
import dev.sluice.store.db.Columns;
import dev.sluice.store.db.Database;
import dev.sluice.store.db.Transaction;
import dev.sluice.store.db.WriteAttempts;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

public final class SqlFiles implements FileStore {
    private static final String HOLDER_IS_AWAY =
            "state = 'queued' AND holder <> :node AND holder NOT IN (SELECT holder FROM leases WHERE expires_at > <now>)";
    private static final String SELECT = "SELECT *, CASE WHEN " + HOLDER_IS_AWAY
            + " THEN holder END AS absent_holder FROM files WHERE job = :job AND ";
    private static final Set<FileState> UNDELIVERED = Set.of(FileState.QUEUED, FileState.FAILED, FileState.CANCELLED);
    private static final int FILES_AT_ONCE = 500;
    private static final Duration WAIT_FOR_TURN = Duration.ofMinutes(1);

    private final Database database;
    private final WriteAttempts attempts;

    /** Long writes take turns, so that a short one never finds the writer, or every connection, taken by them. */
    private final Semaphore longWrites;

    private final WriteGroups<Single, Supplier<Appended>> singles = new WriteGroups<>(FILES_AT_ONCE, this::appendEach);

    private final JobRows jobs;
    private final FileRows files;
    private final String node;

    /** A request that adds one file. */
    private record Single(NewFile file, WriteAttempt attempt) {}

    public SqlFiles(Database database, JobRows jobs, FileRows files, String node) {
        this.database = database;
        this.attempts = new WriteAttempts(database);
        this.longWrites = new Semaphore(database.shared() ? 2 : 1, true);
        this.jobs = jobs;
        this.files = files;
        this.node = node;
    }

    @Override
    public Appended append(String id, Collection<? extends NewFile> added, WriteAttempt attempt) {
        // The rows of a group could not each name the trace of their own request.
        if (added.size() == 1 && Tracing.traceparent() == null) {
            return singles.write(id, new Single(added.iterator().next(), attempt))
                    .get();
        }
        if (added.size() <= FILES_AT_ONCE) {
            return attempts.write(attempt, transaction -> append(transaction, id, added));
        }
        awaitTurn();
        try {
            return attempts.write(attempt, transaction -> appendOrUndo(transaction, id, added));
        } finally {
            longWrites.release();
        }
    }

    @Override
    public Appended replace(String id, NewFile.Body body, WriteAttempt attempt) {
        return attempts.write(attempt, transaction -> {
            JobRow job = JobRows.lock(transaction, id);
            FileRows.Known stored =
                    FileRows.known(transaction, job, List.of(body)).get(body.key());
            if (stored == null || (stored.state() != FileState.FAILED && same(stored, body))) {
                return append(transaction, id, List.of(body));
            }
            var counts = new CountChange();
            Retries.replace(transaction, job, stored, body, files, counts);
            return new Appended(jobs.count(transaction, id, counts).job(), new BitSet());
        });
    }

    @Override
    public Job giveUp(String id, String key) {
        return database.write(transaction -> {
            JobRow job = JobRows.lock(transaction, id);
            var counts = new CountChange();
            Retries.giveUp(transaction, job, key, counts);
            JobRow counted = jobs.count(transaction, id, counts);
            return (job.job().state() == JobState.FAILED ? jobs.review(transaction, counted) : counted).job();
        });
    }

    @Override
    public Appended appendAlone(
            JobRequest request,
            Owner owner,
            NewFile.Body body,
            @Nullable Idempotency idempotency,
            WriteAttempt attempt) {
        return attempts.write(attempt, transaction -> {
            long lane = -SqlRemotes.id(
                    transaction, SqlClaims.sharedLaneName(request.to().remote(), owner.caller()));
            Optional<JobRow> made = jobs.insert(transaction, request, owner, lane, idempotency);
            var repeats = new BitSet();
            if (made.isEmpty()) {
                repeats.set(0);
                return new Appended(JobRows.earlier(transaction, idempotency), repeats);
            }
            JobRow row = made.get();
            var counts = new CountChange();
            files.insert(transaction, row, List.of(body), counts);
            return new Appended(jobs.count(transaction, row.job().id(), counts).job(), repeats);
        });
    }

    @Override
    public boolean hasEnded(WriteAttempt attempt) {
        return attempts.hasEnded(attempt);
    }

    private void awaitTurn() {
        try {
            if (longWrites.tryAcquire(WAIT_FOR_TURN.toSeconds(), TimeUnit.SECONDS)) {
                return;
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        throw new Rejection(Code.SERVER_BUSY, "Too many long lists of files wait for the database. Send it again");
    }

    /** A rejection must leave the transaction as it found it, since other writes may share it. */
    private Appended appendOrUndo(Transaction transaction, String id, Collection<? extends NewFile> added) {
        transaction.execute("SAVEPOINT append");
        try {
            return append(transaction, id, added);
        } catch (Rejection e) {
            transaction.execute("ROLLBACK TO SAVEPOINT append");
            throw e;
        }
    }

    private Appended append(Transaction transaction, String id, Collection<? extends NewFile> added) {
        JobRow job = JobRows.lock(transaction, id);
        var counts = new CountChange();
        var repeats = new BitSet();
        Iterator<? extends NewFile> rest = added.iterator();
        for (int first = 0; rest.hasNext(); first += FILES_AT_ONCE) {
            var slice = new ArrayList<NewFile>();
            while (rest.hasNext() && slice.size() < FILES_AT_ONCE) {
                slice.add(rest.next());
            }
            Map<String, FileRows.Known> known = FileRows.known(transaction, job, slice);
            var fresh = new LinkedHashMap<String, NewFile>();
            for (int i = 0; i < slice.size(); i++) {
                repeats.set(first + i, !admit(job, slice.get(i), known, fresh));
            }
            files.insert(transaction, job, fresh.values(), counts);
        }
        return new Appended(jobs.count(transaction, id, counts).job(), repeats);
    }

    /** Each answer gives what its request has added, or throws why that alone was rejected. */
    private List<Supplier<Appended>> appendEach(String id, List<Single> group) {
        List<NewFile> added = group.stream().map(Single::file).toList();
        return attempts.write(group.stream().map(Single::attempt).toList(), transaction -> {
            JobRow job = JobRows.lock(transaction, id);
            Map<String, FileRows.Known> known = FileRows.known(transaction, job, added);
            var fresh = new LinkedHashMap<String, NewFile>();
            var answers = new ArrayList<Function<Job, Appended>>();
            for (Single one : group) {
                try {
                    var repeats = new BitSet();
                    repeats.set(0, !admit(job, one.file, known, fresh));
                    answers.add(counted -> new Appended(counted, repeats));
                } catch (Rejection e) {
                    answers.add(_ -> {
                        one.attempt.rolledBack();
                        throw e;
                    });
                }
            }
            var counts = new CountChange();
            files.insert(transaction, job, fresh.values(), counts);
            Job counted = jobs.count(transaction, id, counts).job();
            return answers.stream()
                    .<Supplier<Appended>>map(answer -> () -> answer.apply(counted))
                    .toList();
        });
    }

    /** Puts a file among the fresh ones if its key is free. A repeat gives false, and any other is rejected. */
    private static boolean admit(
            JobRow job, NewFile file, Map<String, FileRows.Known> known, Map<String, NewFile> fresh) {
        FileRows.Known stored = known.get(file.key());
        NewFile twin = fresh.get(file.key());
        if (stored == null && twin == null) {
            if (job.job().doneAdding() || job.job().from() != null) {
                throw new Rejection(
                        Code.JOB_CLOSED, "The job is closed, or scans its own files, and takes no new ones");
            }
            fresh.put(file.key(), file);
            return true;
        }
        if ((stored != null && !same(stored, file))
                || (twin != null && !content(twin).equals(content(file)))) {
            throw new Rejection(
                    Code.KEY_CONFLICT,
                    "The job already has '%s', with other content or another source"
                            .formatted(Keys.abbreviate(file.key())));
        }
        return false;
    }

    private static boolean same(FileRows.Known stored, NewFile file) {
        return content(file).equals(Objects.toString(stored.source(), stored.bodySha256()));
    }

    /** What must be equal for a file to be a repeat. */
    private static String content(NewFile file) {
        return switch (file) {
            case NewFile.Body body -> body.sha256();
            case NewFile.Listed listed -> listed.source().toString();
            case NewFile.Scanned _, NewFile.Extra _, NewFile.Unsendable _ ->
                throw new IllegalArgumentException("Only a scan adds " + file);
        };
    }

    @Override
    public List<JobFile> find(String job, Collection<String> keys) {
        return database.read(sql -> select(sql, job, "key IN <texts> ORDER BY key")
                .bind("texts", Columns.texts(keys))
                .map(SqlFiles::file)
                .list());
    }

    @Override
    public List<JobFile> twins(String job, String key) {
        return database.read(sql -> select(sql, job, "folded_key = :folded")
                .bind("folded", Keys.fold(key))
                .map(SqlFiles::file)
                .list());
    }

    @Override
    public List<JobFile> list(String job, @Nullable FileState state, String after, int limit) {
        // The state is written out, because a partial index is not used for a bound value.
        String inState = state == null ? "" : "state = '" + state.word() + "' AND ";
        return database.read(sql -> select(sql, job, inState + "key > :after ORDER BY key LIMIT :limit")
                .bind("after", after)
                .bind("limit", limit)
                .map(SqlFiles::file)
                .list());
    }

    @Override
    public Set<String> neededBodies(Collection<String> names) {
        return database.read(
                sql -> sql.createQuery("SELECT body FROM files WHERE body IN <texts> AND state IN ('queued', 'failed')")
                        .bind("texts", Columns.texts(names))
                        .mapTo(String.class)
                        .set());
    }

    @Override
    public Optional<String> absentHolder(String job) {
        if (!database.shared()) {
            return Optional.empty();
        }
        return database.read(sql -> sql.createQuery(
                        "SELECT holder FROM files WHERE job = (SELECT number FROM jobs WHERE id = :job) AND "
                                + HOLDER_IS_AWAY + " LIMIT 1")
                .bind("job", job)
                .bind("node", node)
                .mapTo(String.class)
                .findOne());
    }

    private Query select(Handle sql, String job, String condition) {
        long number = JobRows.read(sql, job).number();
        return sql.createQuery(SELECT + condition).bind("job", number).bind("node", node);
    }

    private static JobFile file(ResultSet row, StatementContext unused) throws SQLException {
        FileState state = FileState.parse(row.getString("state"));
        String reply = row.getString("reply");
        return new JobFile(
                row.getString("key"),
                state,
                row.getLong("size"),
                row.getString("sha256"),
                row.getInt("attempts"),
                Columns.time(row, "next_attempt_at"),
                Columns.time(row, "delivered_at"),
                reason(row, state),
                reply == null ? null : JobJson.read(reply, Receipt.Reply.class));
    }

    private static @Nullable String reason(ResultSet row, FileState state) throws SQLException {
        String absentHolder = row.getString("absent_holder");
        String reason = absentHolder == null
                ? row.getString("reason")
                : "Waiting for the node %s, which holds its body and is away".formatted(absentHolder);
        if (!row.getBoolean("in_doubt") || !UNDELIVERED.contains(state)) {
            return reason;
        }
        String doubt = "delete".equals(row.getString("step")) ? "It may have been deleted" : "It may have arrived";
        return Objects.requireNonNullElse(reason, "An earlier try had no clear end")
                        .replaceFirst("\\.$", "") + ". " + doubt;
    }
}
