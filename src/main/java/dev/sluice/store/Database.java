package dev.sluice.store;

import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** Runs reads and writes, and tells listeners what the writes changed. Failures become rejections. */
interface Database extends AutoCloseable {
    <T> T read(Function<Handle, T> query);

    /** Returns once the write is durable and listeners have been told. An interrupt does not stop it. */
    <T> T write(Function<Transaction, T> write);

    default void run(Consumer<Transaction> write) {
        write(transaction -> {
            write.accept(transaction);
            return true;
        });
    }

    Listeners listeners();

    boolean shared();

    /** False while writes are known to fail or hang. Never blocks. A shared database is watched by its heartbeat. */
    default boolean writable() {
        return true;
    }

    @Override
    void close();
}
