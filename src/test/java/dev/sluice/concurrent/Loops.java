package dev.sluice.concurrent;

import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;

/** Event loops that the toolkit's tests share for the life of the JVM. */
public final class Loops {
    public static final Vertx TWO = of(2);
    /** For showing that something leaves the loop free: whatever else runs must run on the same one. */
    public static final Vertx ONE = of(1);

    private Loops() {}

    private static Vertx of(int loops) {
        return Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(loops)
                .setUseDaemonThread(true)
                .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
    }
}
