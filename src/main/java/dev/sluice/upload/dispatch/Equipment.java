package dev.sluice.upload.dispatch;

import dev.sluice.remote.Remote;
import dev.sluice.upload.queue.Store;
import dev.sluice.upload.scan.Finder;
import dev.sluice.upload.scan.Sources;
import dev.sluice.upload.spool.Spool;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;

/**
 * What a node works with.
 *
 * @param remotes by name, in the order of the settings
 * @param keepFinished how long a finished job is remembered
 */
public record Equipment(
        Store store,
        Map<String, Remote> remotes,
        Spool spool,
        Sources sources,
        Finder finder,
        InstantSource clock,
        Duration keepFinished) {}
