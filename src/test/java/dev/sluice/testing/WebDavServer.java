package dev.sluice.testing;

import dev.sluice.remote.settings.Endpoint;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.remote.settings.Secret;
import dev.sluice.remote.webdav.WebDavSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** {@code rclone serve webdav} on loopback, over a folder that tests read directly. Its tests are tagged "servers". */
public final class WebDavServer implements AutoCloseable {
    public static final String USERNAME = "sluice";
    public static final String PASSWORD = "dav-test-secret";

    private final Path root;
    private final int port = ServerProcess.freePort();
    private final ServerProcess server;

    private WebDavServer(Path folder) throws IOException {
        Path own = Files.createTempDirectory(folder, "webdav");
        root = Files.createDirectory(own.resolve("root"));
        server = new ServerProcess(
                List.of(
                        "rclone",
                        "serve",
                        "webdav",
                        "--addr=127.0.0.1:" + port,
                        "--user=" + USERNAME,
                        "--pass=" + PASSWORD,
                        // Or rclone itself would take the two Unicode forms of a name for one.
                        "--no-unicode-normalization",
                        "--cache-dir=" + own.resolve("cache"),
                        root.toString()),
                Map.of(),
                own.resolve("log"),
                () -> {
                    new Socket(InetAddress.ofLiteral("127.0.0.1"), port).close();
                    return true;
                });
    }

    /** Starts a server that keeps its files below this folder. */
    public static WebDavServer start(Path folder) {
        try {
            return new WebDavServer(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The root's URL, without a closing slash. */
    public String url() {
        return "http://127.0.0.1:" + port;
    }

    /** The root as the upload command takes it, with the login. */
    public String davUrl() {
        return "dav://" + USERNAME + ":" + PASSWORD + "@127.0.0.1:" + port;
    }

    /** A remote on the root. */
    public WebDavSettings settings(String name, RemoteLimits limits) {
        return new WebDavSettings(
                name,
                Endpoint.of(url()).withLogin(USERNAME, new Secret(PASSWORD)),
                WebDavSettings.DEFAULT_CHUNK_SIZE,
                limits);
    }

    /** The folder that is served. */
    public Path root() {
        return root;
    }

    /** The SHA-256 of each file below a folder of the root, by its path there. */
    public Map<String, String> digests(String folder) {
        return Minio.digestsIn(root.resolve(folder));
    }

    @Override
    public void close() {
        server.close();
    }
}
