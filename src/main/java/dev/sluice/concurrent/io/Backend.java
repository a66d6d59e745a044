package dev.sluice.concurrent.io;

import java.util.Locale;
import java.util.Optional;

/** How a {@link Selector} asks the operating system about its sockets. */
public enum Backend {
    /** The JDK's selector, which works everywhere. */
    NIO,
    /** Linux only, with {@code netty-transport-native-epoll}. */
    EPOLL,
    /** Linux only, with {@code netty-incubator-transport-native-io_uring}, which has no Unix sockets. */
    IO_URING;

    /** Why this back end cannot be used here; empty if it can. */
    public Optional<String> whyUnavailable() {
        try {
            return transport().unavailable().map(Throwable::toString);
        } catch (LinkageError missing) {
            return Optional.of("its Netty library is not on the class path (" + missing + ")");
        }
    }

    /** The name in lower case, such as {@code io_uring}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    Transport transport() {
        return switch (this) {
            case NIO -> new Transport.Nio();
            case EPOLL -> new Transport.LinuxEpoll();
            case IO_URING -> new Transport.LinuxIoUring();
        };
    }
}
