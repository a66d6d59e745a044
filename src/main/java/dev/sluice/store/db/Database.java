package dev.sluice.store.db;

import dev.sluice.engine.queue.Store;
import dev.sluice.engine.queue.model.Lease;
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

    /** Writes if the lease is live, and otherwise changes nothing and gives {@code ifEnded}. */
    default <T> T writeUnder(Lease lease, T ifEnded, Function<Transaction, T> write) {
        return write(transaction -> transaction.holds(lease) ? write.apply(transaction) : ifEnded);
    }

    default void runUnder(Lease lease, Consumer<Transaction> write) {
        run(transaction -> {
            if (transaction.holds(lease)) {
                write.accept(transaction);
            }
        });
    }
}
