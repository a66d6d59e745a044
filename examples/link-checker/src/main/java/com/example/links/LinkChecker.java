package com.example.links;

import dev.sluice.concurrent.flow.Flow;
import dev.sluice.concurrent.flow.Gate;
import dev.sluice.concurrent.flow.Lane;
import dev.sluice.concurrent.flow.Task;
import dev.sluice.concurrent.flow.Work;
import dev.sluice.concurrent.reactor.Fibers;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;

/** Asks many servers about many links, with few requests at once to each. For one fiber at a time. */
final class LinkChecker {
    private static final int MAX_IN_ALL = 20;
    private static final int MAX_PER_SERVER = 2;
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final HttpClient client;
    private final Gate gate = new Gate(MAX_IN_ALL);
    /** Lanes take turns at the gate, so a server with many links does not hold up the others. */
    private final Map<String, Lane> lanes = new HashMap<>();

    LinkChecker(HttpClient client) {
        this.client = client;
    }

    /** The links that are broken, each with its reason, in the order given. */
    List<String> broken(List<URI> links) throws InterruptedException {
        try (var flow = Flow.collecting(gate.lane())) {
            var tasks = new LinkedHashMap<URI, Task<Integer>>();
            for (URI link : links) {
                tasks.computeIfAbsent(link, _ -> flow.queue(Work.of(() -> status(link)).via(laneOf(link))));
            }
            var broken = new ArrayList<String>();
            for (var task : tasks.entrySet()) {
                try {
                    int status = task.getValue().await();
                    if (status >= 400) {
                        broken.add(task.getKey() + ": status " + status);
                    }
                } catch (RuntimeException e) {
                    Throwable reason = e instanceof CompletionException ? e.getCause() : e;
                    broken.add(task.getKey() + ": " + reason.getMessage());
                }
            }
            return broken;
        }
    }

    /** Sequential code: its fiber parks while Vert.x does the I/O. */
    private int status(URI link) throws InterruptedException {
        var head = new RequestOptions()
                .setMethod(HttpMethod.HEAD)
                .setAbsoluteURI(link.toString())
                .setConnectTimeout(TIMEOUT.toMillis())
                .setIdleTimeout(TIMEOUT.toMillis());
        HttpClientRequest request = Fibers.await(client.request(head));
        return Fibers.await(request.send()).statusCode();
    }

    private Lane laneOf(URI link) {
        return lanes.computeIfAbsent(link.getAuthority(), _ -> {
            Lane lane = gate.lane();
            lane.setLimit(MAX_PER_SERVER);
            return lane;
        });
    }
}
