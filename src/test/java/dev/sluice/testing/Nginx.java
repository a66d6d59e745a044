package dev.sluice.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** nginx on loopback, with one {@code server} block that the test writes. Its tests are tagged "servers". */
public final class Nginx implements AutoCloseable {
    private final int port = ServerProcess.freePort();
    private final Path own;
    private final ServerProcess server;

    private Nginx(Path folder, String serverBlock) throws IOException {
        own = Files.createTempDirectory(folder, "nginx");
        Files.createDirectory(root());
        // One process, so that ending it leaves no worker behind, and no path outside its own folder.
        Files.writeString(own.resolve("nginx.conf"), """
            daemon off;
            master_process off;
            pid nginx.pid;
            error_log stderr warn;
            events { worker_connections 1000; }
            http {
                log_format brief '$request_method $request_uri $status';
                access_log access.log brief;
                client_max_body_size 0;
                client_body_temp_path body;
                proxy_temp_path proxy;
                fastcgi_temp_path fastcgi;
                scgi_temp_path scgi;
                uwsgi_temp_path uwsgi;
                root root;
                server {
                    listen 127.0.0.1:%d;
                    %s
                }
            }
            """.formatted(port, serverBlock));
        server = new ServerProcess(
                List.of("nginx", "-p", own + "/", "-c", "nginx.conf", "-e", "stderr"),
                Map.of(),
                own.resolve("log"),
                () -> {
                    new Socket(InetAddress.ofLiteral("127.0.0.1"), port).close();
                    return true;
                });
    }

    /**
     * Starts a server that keeps its files below this folder. It takes bodies of any size.
     *
     * @param serverBlock what goes between the braces of {@code server}, without {@code listen}
     */
    public static Nginx start(Path folder, String serverBlock) {
        try {
            return new Nginx(folder, serverBlock);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int port() {
        return port;
    }

    /** The root's URL, without a closing slash. */
    public String url() {
        return "http://127.0.0.1:" + port;
    }

    /** The folder that is served, unless the block names another. */
    public Path root() {
        return own.resolve("root");
    }

    /** The requests so far, each as {@code PUT /a 201}. nginx logs a request just after it has answered. */
    public List<String> requests() {
        try {
            return Files.readAllLines(own.resolve("access.log"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
