package dev.sluice.remote.http;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.remote.Digests;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Remote;
import dev.sluice.remote.Result;
import dev.sluice.remote.auth.Logins;
import dev.sluice.remote.auth.Probe;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.capability.Content;
import dev.sluice.remote.capability.Entry;
import dev.sluice.remote.capability.Receipt;
import dev.sluice.remote.capability.Source;
import dev.sluice.remote.capability.Upload;
import dev.sluice.remote.check.Diagnosis;
import dev.sluice.remote.download.HttpFile;
import dev.sluice.remote.download.HttpVersion;
import dev.sluice.remote.wire.Body;
import dev.sluice.remote.wire.Reply;
import dev.sluice.remote.wire.Request;
import dev.sluice.remote.wire.Wire;
import io.vertx.core.Vertx;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Sends each file in one PUT or POST, and reads files by GET. It cannot list them. */
public final class HttpRemote extends Remote
        implements Capability.Write,
                Capability.Stat,
                Capability.Read,
                Capability.Webhooks,
                Capability.Query,
                Diagnosis.Source {
    private final HttpSettings settings;
    private final Wire wire;
    private final PageCalls pageCalls;
    private final Function<String, Map<String, String>> headersByName;
    private final Optional<WebhookKey> webhookKey;

    /** Connects only when it is first used. */
    public HttpRemote(Vertx vertx, HttpSettings settings) {
        super(settings);
        this.settings = settings;
        wire = Logins.wire(vertx, settings.endpoint(), throttle);
        settings.form().ifPresent(form -> wire.failures().hideAlways(form.secrets()));
        pageCalls = new PageCalls(settings, wire);
        headersByName = settings.endpoint().headerRules().compile();
        webhookKey = settings.webhookSecret().map(WebhookKey::new);
    }

    @Override
    public Result<Receipt> put(Upload upload, Lane lane) throws InterruptedException {
        try (Content content = upload.stage()) {
            Body body = Body.ofFile(content, upload.progress(), throttle);
            Map<String, String> byName = headersByName.apply(upload.path());
            String type = Objects.requireNonNullElse(byName.get("Content-Type"), upload.contentType());
            Request request = request(upload, body, type);
            if (settings.form().isPresent()) {
                byName.remove("Content-Type");
            }
            ReplyRules rules = settings.replies();
            Reply reply = wire.send(
                            request, lane, headers -> headers.putAll(byName), it -> rules.judge(it, wire.failures()))
                    .orThrow();
            String sha256 = reply.ok() ? body.sha256() : sha256Of(content);
            return new Result.Ok<>(new Receipt(sha256, "", rules.kept(reply, wire.failures())));
        } catch (FailureException e) {
            return e.result();
        }
    }

    @Override
    public Optional<String> objectionTo(Set<String> fields) {
        return settings.form().isPresent()
                ? settings.form().get().objectionTo(fields)
                : Capability.Write.super.objectionTo(fields);
    }

    /** What is sent in a form has no address of its own. */
    @Override
    public <C extends Capability> Optional<C> as(Class<C> capability) {
        return super.as(capability).filter(_ -> settings.form().isEmpty() || capability != Capability.Read.class);
    }

    @Override
    public Optional<Source> open(String path, long expectedSize, Lane lane)
            throws FailureException, InterruptedException {
        return HttpFile.open(new HttpFile.Address(wire, path, lane), expectedSize)
                .map(file -> file);
    }

    @Override
    public boolean isVersion(String earlier, Entry.File now) {
        return HttpVersion.agree(earlier, now.version());
    }

    @Override
    public Result<Boolean> exists(String path, Lane lane) throws InterruptedException {
        if (settings.form().isPresent()) {
            return new Result.Failed<>(
                    new Failure.Permanent("a remote that takes forms cannot say which files it has"));
        }
        return wire.send(new Request("HEAD", wire.target(path)), lane, wire.failures()::expectPresence);
    }

    /** An inbox need not answer a HEAD of itself with success, so only a sign of real trouble fails the check. */
    @Override
    public Result<String> check(Lane lane) throws InterruptedException {
        return wire.send(new Request("HEAD", wire.target("")), lane, this::checked);
    }

    @Override
    public Diagnosis diagnose(Lane lane) throws InterruptedException {
        return new Probe(wire, settings.endpoint())
                .withLogin(new Request("HEAD", wire.target("")), lane, this::checked);
    }

    @Override
    public Result<Integer> post(String path, String eventId, byte[] json, Lane lane) throws InterruptedException {
        var own = Map.of("Content-Type", "application/json", "Idempotency-Key", eventId, "webhook-id", eventId);
        var request = new Request("POST", wire.target(path), own, Body.of(json));
        return wire.send(request, lane, headers -> stamp(headers, eventId, json), wire.failures()::expectSuccess);
    }

    @Override
    public Result<Answer> get(Get get, Lane lane) throws InterruptedException {
        return pageCalls.get(get, lane);
    }

    @Override
    public Set<String> passHeaders() {
        return settings.passHeaders();
    }

    @Override
    public void close() {
        wire.close();
    }

    /** Receivers turn down an old timestamp, so it is taken only when the request is about to go. */
    private void stamp(Map<String, String> headers, String eventId, byte[] json) {
        long timestamp = Instant.now().getEpochSecond();
        headers.put("webhook-timestamp", Long.toString(timestamp));
        webhookKey.ifPresent(key -> headers.put("webhook-signature", key.sign(eventId, timestamp, json)));
    }

    private Result<String> checked(Reply reply) {
        return wire.failures().expectAnswer(reply).map(status -> "the server answers HEAD with " + status);
    }

    private Request request(Upload upload, Body body, String fileType) throws FailureException {
        Optional<Form> form = settings.form();
        Optional<String> objection = objectionTo(upload.fields().keySet());
        if (objection.isPresent()) {
            throw new FailureException(new Failure.Permanent(objection.get()));
        }
        String type = form.isPresent() ? form.get().frame(body, upload, fileType) : fileType;
        return new Request(
                settings.method().name(),
                wire.target(form.isPresent() ? "" : upload.path()),
                Map.of("Content-Type", type, "Idempotency-Key", upload.idempotencyKey()),
                body);
    }

    /** A server that has the file already may say so before all of it has been read. */
    private static String sha256Of(Content content) throws FailureException, InterruptedException {
        MessageDigest digest = Digests.sha256();
        content.digest(digest);
        return Digests.hex(digest);
    }
}
