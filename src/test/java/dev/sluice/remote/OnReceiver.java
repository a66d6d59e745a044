package dev.sluice.remote;

import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.remote.settings.RemoteSettings;
import dev.sluice.testing.OnFiber;
import dev.sluice.testing.Receiver;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** For tests of one remote against a scripted server. */
@ExtendWith(OnFiber.class)
public abstract class OnReceiver {
    @TempDir
    protected Path folder;

    protected Receiver receiver = Receiver.start();
    protected Bench bench;

    @AfterEach
    protected void stop() {
        if (bench != null) {
            bench.close();
        }
        receiver.close();
    }

    /** Opens the remote under test, in place of any earlier one. */
    protected void open(RemoteSettings settings) {
        if (bench != null) {
            bench.close();
        }
        bench = new Bench(settings, folder);
    }

    protected static RemoteLimits limit(int maxParallel) {
        return RemoteLimits.DEFAULT.withMaxParallel(maxParallel);
    }

    protected List<Receiver.Request> requests(String method) {
        return receiver.requests().stream()
                .filter(it -> it.method().equals(method))
                .toList();
    }
}
