package dev.sluice.store.db;

import dev.sluice.engine.queue.Store;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** Runs reads and writes, and tells listeners what the writes changed. Failures become rejections. */
public interface Database extends Store.Connection {
    <T> T read(Function<Handle, T> query);

    /** Returns once the write is durable and listeners have been told. An interrupt does not stop it. */
    <T> T write(Function<Transaction, T> write);

    default void run(Consumer<Transaction> write) {
        write(transaction -> {
            write.accept(transaction);
            return true;
        });
    }
}
