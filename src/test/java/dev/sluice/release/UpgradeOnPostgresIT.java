package dev.sluice.release;

import dev.sluice.testing.PostgresServer;
import java.util.Optional;
import org.junit.jupiter.api.Tag;

/** The same from each release's dump and the data folder of the node that wrote it. */
@Tag("servers")
class UpgradeOnPostgresIT extends UpgradeIT {
    @Override
    Optional<PostgresServer.Database> database() {
        return Optional.of(PostgresServer.shared().newDatabase());
    }
}
