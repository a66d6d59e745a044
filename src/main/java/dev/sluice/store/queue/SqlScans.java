package dev.sluice.store.queue;

import dev.sluice.engine.job.FileState;
import dev.sluice.engine.job.Job;
import dev.sluice.engine.queue.ScanStore;
import dev.sluice.engine.queue.model.Lease;
import dev.sluice.engine.queue.model.NewFile;
import dev.sluice.store.db.Database;
import dev.sluice.store.db.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

public record SqlScans(Database database, JobRows jobs, FileRows files) implements ScanStore {

    @Override
    public List<Job> claim(Lease lease, int max) {
        return database.writeUnder(lease, List.of(), transaction -> {
            var held = new ArrayList<>(transaction
                    .query("SELECT * FROM jobs WHERE scanning AND scan_lease = ?", lease.id())
                    .map(JobRow::of)
                    .list());
            // It waits for a locked row: a scan that was skipped would have nobody left to announce it.
            held.addAll(transaction
                    .query("""
                            UPDATE jobs SET scan_lease = ? WHERE number IN (
                                SELECT number FROM jobs WHERE scanning AND scan_lease IS NULL ORDER BY number LIMIT ? <forUpdate>)
                            RETURNING *""", lease.id(), Math.max(0, max - held.size()))
                    .map(JobRow::of)
                    .list());
            return held.stream().map(JobRow::job).toList();
        });
    }

    @Override
    public boolean add(Lease lease, String id, List<NewFile> found) {
        return database.writeUnder(lease, false, transaction -> {
            Optional<JobRow> job = lockIfHeld(transaction, lease, id);
            job.ifPresent(row -> merge(transaction, row, found));
            return job.isPresent();
        });
    }

    @Override
    public void finish(Lease lease, String id, @Nullable String failure) {
        database.runUnder(lease, transaction -> {
            if (lockIfHeld(transaction, lease, id).isPresent()) {
                String ended = "scanning = FALSE, scan_lease = NULL, scan_failure = :failure, done_adding = TRUE";
                jobs.settle(transaction, JobRows.set(transaction, id, ended).bind("failure", failure));
            }
        });
    }

    private static Optional<JobRow> lockIfHeld(Transaction transaction, Lease lease, String id) {
        return JobRows.lockIfKnown(transaction, id).filter(row -> row.scanning() && row.scanLease() == lease.id());
    }

    private void merge(Transaction transaction, JobRow job, List<NewFile> found) {
        Map<String, FileRows.Known> known = FileRows.known(transaction, job, found);
        var fresh = new ArrayList<NewFile>();
        var replaced = new ArrayList<Long>();
        for (NewFile file : found) {
            FileRows.Known stored = known.get(file.key());
            if (stored == null) {
                fresh.add(file);
            } else if (replaces(file, stored)) {
                fresh.add(file);
                replaced.add(stored.id());
            }
        }
        var counts = new CountChange();
        if (!replaced.isEmpty()) {
            counts.subtract(transaction.queryIn("DELETE FROM files WHERE id IN <ids> RETURNING state, size", replaced));
        }
        files.insert(transaction, job, fresh, counts);
        jobs.count(transaction, job.job().id(), counts);
    }

    /** A queued file is never replaced: it may be claimed, and its transfer looks at the source again anyway. */
    private static boolean replaces(NewFile file, FileRows.Known stored) {
        boolean differs = !stored.sendable() || stored.size() != file.size();
        return stored.state() != FileState.QUEUED
                && switch (file) {
                    case NewFile.Scanned scanned -> differs || stored.modified() != scanned.modified();
                    case NewFile.Listed listed -> differs || stored.modified() != listed.modified();
                    case NewFile.Body _, NewFile.Unsendable _ -> false;
                };
    }
}
