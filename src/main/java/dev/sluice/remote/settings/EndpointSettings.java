package dev.sluice.remote.settings;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the settings that all types which speak HTTP have in common. */
public final class EndpointSettings {
    private EndpointSettings() {}

    /** Reads {@code url}, its login, and the keys for connections. */
    public static Endpoint read(SettingsSection section) {
        Endpoint endpoint =
                section.value("url", Endpoint::of).orElseThrow(() -> section.missing("url", "give the server's URL"));
        Optional<Secret> password = section.secret("password");
        if (password.isPresent() || section.text("username").isPresent()) {
            endpoint = endpoint.withLogin(
                    section.required("username", "a password needs one"), password.orElse(new Secret("")));
        }
        return withConnection(section, endpoint);
    }

    /** Adds the headers, TLS, the tenant and the stall timeout. */
    public static Endpoint withConnection(SettingsSection section, Endpoint endpoint) {

        for (String header : section.namesBelow("headers")) {
            endpoint = withHeader(section, endpoint, "headers." + header, header);
        }
        Optional<Path> certificate = pem(section, "client-certificate", "CERTIFICATE");
        Optional<Path> privateKey = pem(section, "client-key", "(RSA |EC )?PRIVATE KEY");
        if (certificate.isPresent() != privateKey.isPresent()) {
            throw section.missing(
                    certificate.isPresent() ? "client-key" : "client-certificate",
                    "client-certificate and client-key go together");
        }
        var tls = new Endpoint.Tls(
                pem(section, "ca-certificate", "CERTIFICATE"),
                certificate.map(it -> new Endpoint.Identity(it, privateKey.orElseThrow())));
        return endpoint.withTls(tls)
                .withTenant(section.text("tenant"))
                .withStallTimeout(section.duration("stall-timeout").orElse(Endpoint.DEFAULT_STALL_TIMEOUT));
    }

    /** Adds a header, if the setting that gives it is there. */
    public static Endpoint withHeader(SettingsSection section, Endpoint endpoint, String setting, String header) {
        return section.value(setting, value -> endpoint.withHeader(header, value))
                .orElse(endpoint);
    }

    /** TLS would find a wrong file only at the first connection, where it looks like an outage. */
    private static Optional<Path> pem(SettingsSection section, String setting, String label) {
        Optional<Path> file = section.path(setting);
        if (file.isPresent()) {
            String text;
            try {
                text = Files.readString(file.get(), StandardCharsets.ISO_8859_1);
            } catch (IOException e) {
                throw section.bad(setting, "cannot read " + file.get());
            }
            if (!Pattern.compile("-----BEGIN " + label + "-----").matcher(text).find()) {
                String wanted = label.equals("CERTIFICATE") ? "certificate" : "unencrypted private key";
                throw section.bad(setting, file.get() + " holds no " + wanted + " in PEM form");
            }
        }
        return file;
    }
}
