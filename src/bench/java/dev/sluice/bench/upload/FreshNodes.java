package dev.sluice.bench.upload;

import dev.sluice.testing.PostgresServer;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;

/** How well nodes that have only just started fill a limit that they share. */
record FreshNodes(Rig rig) {
    void run() throws IOException, InterruptedException, SQLException {
        Data data = rig.data(1_000, Rig.SMALL);
        var rounds = new ArrayList<Target.Seen>();
        for (int round = 0; round < Rig.ROUNDS; round++) {
            String settings = PostgresServer.shared().newDatabase().settings() + rig.remotes(rig.target.url(), 10);
            try (var first = new Service(rig.scratch, settings, "");
                    var _ = new Service(rig.scratch, settings, "");
                    var _ = new Service(rig.scratch, settings, "")) {
                rig.checked(data, Target.Conduct.slow(100), () -> first.upload(data, "http:"));
                rounds.add(rig.target.seen());
                System.err.println(rounds.getLast());
            }
        }
        rig.report.note(
                "Three fresh nodes, limit 10, 1,000 files at 100 ms",
                "%.1f slots busy on average, %d at most"
                        .formatted(
                                Cost.median(rounds, Target.Seen::meanOpen),
                                rounds.stream()
                                        .mapToInt(Target.Seen::peak)
                                        .max()
                                        .orElseThrow()));
    }
}
