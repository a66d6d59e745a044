package dev.sluice.remote.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.remote.Digests;
import dev.sluice.remote.settings.Secret;
import java.util.Base64;
import javax.crypto.Mac;

/** Signs webhooks as the Standard Webhooks specification describes. */
public final class WebhookKey {
    private static final String PREFIX = "whsec_";

    private final byte[] key;

    /**
     * Takes {@code whsec_} and a key in Base64, or any other text as the key itself.
     *
     * @throws IllegalArgumentException if what follows the prefix is no key
     */
    WebhookKey(Secret secret) {
        String text = secret.reveal();
        key = isStandard(secret) ? decode(text.substring(PREFIX.length())) : text.getBytes(UTF_8);
    }

    /** Whether the specification's libraries derive the same key. They decode any secret as Base64. */
    static boolean isStandard(Secret secret) {
        return secret.reveal().startsWith(PREFIX);
    }

    /** The value of the {@code webhook-signature} header. */
    String sign(String id, long timestamp, byte[] body) {
        Mac mac = Digests.hmac(key);
        mac.update((id + "." + timestamp + ".").getBytes(UTF_8));
        return "v1," + Base64.getEncoder().encodeToString(mac.doFinal(body));
    }

    private static byte[] decode(String base64) {
        if (!base64.matches("([A-Za-z0-9+/]{4})+([A-Za-z0-9+/]{2}(==)?|[A-Za-z0-9+/]{3}=?)?")) {
            throw new IllegalArgumentException("what follows " + PREFIX + " must be a key in Base64");
        }
        return Base64.getDecoder().decode(base64);
    }
}
