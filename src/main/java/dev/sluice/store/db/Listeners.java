package dev.sluice.store.db;

import dev.sluice.engine.queue.Change;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/** Those who want to hear of changes. */
public final class Listeners {
    private static final Logger LOG = Logger.getLogger(Listeners.class);

    private final List<Consumer<Change>> all = new CopyOnWriteArrayList<>();

    public void add(Consumer<Change> listener) {
        all.add(listener);
    }

    public void publish(Collection<Change> changes) {
        for (Change change : changes) {
            for (Consumer<Change> listener : all) {
                try {
                    listener.accept(change);
                } catch (RuntimeException bug) {
                    LOG.error("A listener failed; the change is committed all the same", bug);
                }
            }
        }
    }
}
