package dev.sluice.upload;

import dev.sluice.upload.dispatch.Equipment;
import dev.sluice.upload.dispatch.Node;
import dev.sluice.upload.spool.Spool;
import java.io.IOException;
import java.time.Duration;

/** The upload engine. It accepts requests once it is made, and sends files between {@link #start} and {@link #stop}. */
public final class Uploader {
    private final Spool spool;
    private final OrphanCleaner orphans;
    private final Node node;
    private final Jobs jobs;
    private final Intake intake;
    private final RemoteControl remotes;

    /** Assembles the engine, and clears the spool of what a crash left there. */
    public Uploader(Equipment equipment, int maxFilesPerRequest) throws IOException {
        spool = equipment.spool();
        spool.sweep(equipment.store().files()::neededBodies);
        node = new Node(equipment);
        remotes = new RemoteControl(equipment, node);
        var live = new LiveView(equipment, node);
        jobs = new Jobs(equipment, remotes, live);
        orphans = new OrphanCleaner(equipment.store().files());
        intake = new Intake(equipment, remotes, live, orphans, maxFilesPerRequest);
    }

    /** Takes up the work in the store, that of a crashed process included. */
    public void start() {
        node.start();
    }

    /** Starts no more requests, lets the open ones end for as long as {@code grace}, and records how far it came. */
    public void stop(Duration grace) throws InterruptedException {
        orphans.stop();
        node.stop(grace);
    }

    /** Whether the engine is started and in touch with its store. */
    public boolean ready() {
        return node.ready();
    }

    /** How many bytes of bodies this node holds. Never blocks. */
    public long spoolSize() {
        return spool.size();
    }

    /** Making, reading and steering jobs. */
    public Jobs jobs() {
        return jobs;
    }

    /** Adding files. */
    public Intake intake() {
        return intake;
    }

    /** Reading remotes and changing their limits. */
    public RemoteControl remotes() {
        return remotes;
    }
}
