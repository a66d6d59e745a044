package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.testing.Receiver;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.SluiceProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The service on a disk that really fills: a small one in memory, which only its own process can see. */
@Tag("servers")
@Timeout(120)
class FullDiskIT {
    @TempDir
    Path folder;

    @Test
    void aFullDiskRefusesBodiesAndLosesNothingAndTheServiceRecovers() throws Exception {
        Path disk = Files.createDirectory(folder.resolve("disk"));
        String mount = "mount -t tmpfs -o size=16m disk disk";
        try (var probe = SluiceProcess.program(folder, Map.of(), "unshare", "-rm", "sh", "-c", mount)) {
            assumeTrue(probe.awaitExit() == 0, "This system does not allow private mounts");
        }
        try (var receiver = Receiver.start()) {
            SampleFiles.write(
                    folder,
                    "sluice.yaml",
                    "sluice: {data-dir: disk/data, remotes: {partner: {type: http, url: '%s'}}}"
                            .formatted(receiver.url()));
            try (var sluice = SluiceProcess.program(
                            folder,
                            Map.of(),
                            "unshare",
                            "-rm",
                            "sh",
                            "-c",
                            mount + " && exec \"$0\" serve --port 0",
                            SluiceProcess.LAUNCHER.toString())
                    .awaitListening()) {
                Path filler = Path.of("/proc/" + sluice.pid() + "/root" + disk.toRealPath(), "filler");
                String job = sluice.create("{'to': 'partner:'}");
                receiver.hold();
                sluice.put(job, "before", new byte[100]).job();
                receiver.awaitOpen(1);

                assertThatThrownBy(() -> Files.write(filler, new byte[16 << 20]))
                        .hasMessageContaining("No space");
                receiver.release();
                assertThat(sluice.put(job, "refused", new byte[10_000]).status())
                        .isEqualTo(507);
                // An empty body needs no room in the spool, so here it is the database that is full.
                assertThat(sluice.put(job, "empty", new byte[0]).status()).isEqualTo(507);
                assertThat(sluice.job(job).files().total()).isEqualTo(1);

                Files.delete(filler);
                sluice.put(job, "after", new byte[100]).job();
                sluice.call("POST", "/jobs/" + job + "/done-adding").job();

                assertThat(sluice.finish(job).files().done()).isEqualTo(2);
                assertThat(receiver.stored()).containsOnlyKeys("before", "after");
                await().ignoreExceptions()
                        .until(() -> SampleFiles.in(filler.resolveSibling("data/spool"))
                                .isEmpty());
            }
        }
    }
}
