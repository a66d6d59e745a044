package dev.sluice.remote.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.remote.settings.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A private certificate authority and what it has signed, made with the JDK's keytool. */
public final class Authority {
    private static final String PASSWORD = "throwaway";

    private final Path folder;
    private final Path store;

    public Authority(Path folder) throws IOException {
        this.folder = folder;
        store = folder.resolve("keys.p12");
        keytool("-alias", "ca", "-dname", "CN=Test CA", "-ext", "bc:c");
    }

    /** The authority's own certificate, in PEM form. */
    public Path certificate() throws IOException, GeneralSecurityException {
        return identity("ca").certificate();
    }

    /** A new identity that is valid for 127.0.0.1. */
    public Endpoint.Identity issue(String name) throws IOException, GeneralSecurityException {
        keytool("-alias", name, "-dname", "CN=" + name, "-signer", "ca", "-ext", "san=ip:127.0.0.1");
        return identity(name);
    }

    private Endpoint.Identity identity(String name) throws IOException, GeneralSecurityException {
        var keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
        return new Endpoint.Identity(
                pem(name + ".crt", "CERTIFICATE", keys.getCertificate(name).getEncoded()),
                pem(
                        name + ".key",
                        "PRIVATE KEY",
                        keys.getKey(name, PASSWORD.toCharArray()).getEncoded()));
    }

    private Path pem(String file, String label, byte[] der) throws IOException {
        return Files.writeString(
                folder.resolve(file),
                "-----BEGIN %s-----\r\n%s\r\n-----END %s-----\r\n"
                        .formatted(label, Base64.getMimeEncoder().encodeToString(der), label));
    }

    private void keytool(String... arguments) throws IOException {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-J-XX:TieredStopAtLevel=1",
                "-genkeypair",
                "-keyalg",
                "EC",
                "-keystore",
                store.toString(),
                "-storepass",
                PASSWORD));
        command.addAll(List.of(arguments));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String said = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        assertThat(keytool.onExit().join().exitValue()).as(said).isZero();
    }
}
