package dev.sluice.remote;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.concurrent.TimeUnit;

/** One version of a regular file on this machine, to be sent. It holds no descriptor. */
public final class Source {
    private final Path file;
    private final BasicFileAttributes seen;

    private Source(Path file, BasicFileAttributes seen) {
        this.file = file;
        this.seen = seen;
    }

    /** The file as it is now. Links and special files are refused, unopened. */
    public static Source of(Path file) throws IOException {
        var seen = Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        if (!seen.isRegularFile()) {
            throw new FileSystemException(file.toString(), null, "not a regular file");
        }
        return new Source(file, seen);
    }

    /** The size in bytes. */
    public long size() {
        return seen.size();
    }

    /** The modification time, in nanoseconds since the epoch. */
    public long modified() {
        return seen.lastModifiedTime().to(TimeUnit.NANOSECONDS);
    }

    /** A short text that differs whenever the file has been written to or replaced. */
    public String version() {
        return size() + "-" + modified();
    }

    /** Reads the whole file for its SHA-256, in hex. */
    public String sha256() throws IOException {
        try (var in = Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS)) {
            var digest = MessageDigest.getInstance("SHA-256");
            in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JVM has SHA-256", e);
        }
    }
}
