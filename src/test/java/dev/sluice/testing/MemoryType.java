package dev.sluice.testing;

import dev.sluice.app.settings.RemoteTypes;
import dev.sluice.concurrent.flow.Lane;
import dev.sluice.remote.Digests;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Remote;
import dev.sluice.remote.Result;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.capability.Entry;
import dev.sluice.remote.capability.Source;
import dev.sluice.remote.capability.Upload;
import dev.sluice.remote.limit.Permit;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.remote.settings.RemoteSettings;
import dev.sluice.remote.settings.RemoteType;
import dev.sluice.remote.settings.SettingsSection;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import java.io.ByteArrayOutputStream;
import java.io.Reader;
import java.time.Instant;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A whole type of remote in one file: buckets of files in memory, which can be written, listed and read. */
public final class MemoryType {
    private final Map<String, NavigableMap<String, Stored>> buckets = new ConcurrentHashMap<>();

    /** One version of a file. */
    public record Stored(Buffer content, Instant modifiedAt) {
        public byte[] bytes() {
            return content.getBytes();
        }
    }

    /** The files of a bucket, by their paths. */
    public NavigableMap<String, Stored> bucket(String name) {
        return buckets.computeIfAbsent(name, _ -> new ConcurrentSkipListMap<>());
    }

    /** The built-in types and this one. */
    public RemoteTypes registry() {
        return new RemoteTypes(Stream.concat(
                        RemoteTypes.BUILT_IN.all().stream(), Stream.of(new RemoteType("memory", this::read, Map.of())))
                .toList());
    }

    private RemoteSettings read(String name, SettingsSection section, RemoteLimits limits) {
        return settings(name, section.required("bucket", "name the bucket"), limits);
    }

    public RemoteSettings settings(String name, String bucket, RemoteLimits limits) {
        return new MemorySettings(name, bucket, this, limits);
    }

    private record MemorySettings(String name, String bucket, MemoryType owner, RemoteLimits limits)
            implements RemoteSettings {
        @Override
        public String type() {
            return "memory";
        }

        @Override
        public String address() {
            return "memory://" + bucket + "/";
        }

        @Override
        public RemoteSettings withLimits(RemoteLimits other) {
            return new MemorySettings(name, bucket, owner, other);
        }

        @Override
        public Remote open(Vertx vertx) {
            return new MemoryRemote(this, owner.bucket(bucket));
        }
    }

    private static final class MemoryRemote extends Remote
            implements Capability.Write, Capability.Stat, Capability.Read, Capability.Browse {
        private final NavigableMap<String, Stored> files;

        MemoryRemote(RemoteSettings settings, NavigableMap<String, Stored> files) {
            super(settings);
            this.files = files;
        }

        @Override
        public Result<String> check(Lane lane) {
            return new Result.Ok<>("a bucket in memory");
        }

        @Override
        public Result<String> put(Upload upload, Lane lane) throws InterruptedException {
            try (Permit permit = throttle.admit(lane)) {
                upload.progress().accept(0);
                var content = new ByteArrayOutputStream();
                upload.source().stream(0, upload.source().size(), throttle.chunkSize(), (chunk, length, _) -> {
                    permit.clear(length);
                    content.write(chunk, 0, length);
                    upload.progress().accept(length);
                    return true;
                });
                files.put(
                        upload.path(),
                        new Stored(
                                Buffer.buffer(content.toByteArray()),
                                upload.source().modifiedAt()));
                return permit.report(new Result.Ok<>(Digests.sha256Hex(content.toByteArray())));
            } catch (FailureException e) {
                return e.result();
            }
        }

        @Override
        public Result<Boolean> exists(String path, Lane lane) throws InterruptedException {
            try (Permit permit = throttle.admit(lane)) {
                return permit.report(new Result.Ok<>(files.containsKey(path)));
            }
        }

        @Override
        public Optional<Source> open(String path) {
            return Optional.ofNullable(files.get(path)).map(stored -> new Version(stored, () -> files.get(path)));
        }

        @Override
        public Optional<Object> identify(String path) {
            return Optional.<Object>of(path).filter(_ -> presence(path) != Presence.GONE);
        }

        @Override
        public Presence presence(String path) {
            if (files.containsKey(path) || !below(path).isEmpty()) {
                return Presence.PRESENT;
            }
            return path.isEmpty() ? Presence.EMPTY : Presence.GONE;
        }

        @Override
        public void list(String path, Entry.Selection selection, Consumer<Entry> found) {
            if (files.containsKey(path)) {
                found.accept(entryOf("", files.get(path)));
            }
            below(path).forEach((whole, stored) -> {
                String key = whole.substring(prefix(path).length());
                boolean entered = IntStream.range(0, key.length())
                        .allMatch(i -> key.charAt(i) != '/' || selection.enters(key.substring(0, i)));
                if (entered && selection.takes(key)) {
                    found.accept(entryOf(key, stored));
                }
            });
        }

        @Override
        public Entry entry(String path, String key) {
            Stored stored = files.get(prefix(path) + key);
            return stored == null ? new Entry.Failed(key, "It does not exist") : entryOf(key, stored);
        }

        private Map<String, Stored> below(String path) {
            return path.isEmpty() ? files : files.subMap(path + '/', path + (char) ('/' + 1));
        }

        private static String prefix(String path) {
            return path.isEmpty() ? "" : path + "/";
        }

        private static Entry entryOf(String key, Stored stored) {
            return new Entry.File(key, stored.bytes().length, Source.nanos(stored.modifiedAt()));
        }
    }

    private record Version(Stored seen, Supplier<Stored> now) implements Source {
        @Override
        public long size() {
            return seen.bytes().length;
        }

        @Override
        public Instant modifiedAt() {
            return seen.modifiedAt();
        }

        @Override
        public String version() {
            return Digests.sha256Hex(seen.bytes());
        }

        @Override
        public Reader open() {
            return (position, into, length) -> System.arraycopy(seen.bytes(), (int) position, into, 0, length);
        }

        @Override
        public void checkUnchanged() throws FailureException {
            if (!seen.equals(now.get())) {
                throw new FailureException(new Failure.Retryable("the source changed while it was read"));
            }
        }
    }
}
