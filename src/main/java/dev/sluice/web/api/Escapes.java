package dev.sluice.web.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Keys;
import dev.sluice.engine.job.Rejection;
import java.net.URLDecoder;
import java.nio.charset.CharacterCodingException;

/** Turns what HTTP carries back into a name, exactly: nothing is replaced, so no two names merge. */
final class Escapes {
    private Escapes() {}

    /** Undoes percent-encoding. A plus stays a plus. */
    static String decode(String escaped, Code ifBad) {
        try {
            return utf8(URLDecoder.decode(escaped.replace("+", "%2B"), ISO_8859_1), ifBad);
        } catch (IllegalArgumentException _) {
            throw new Rejection(
                    ifBad,
                    "'%s' has a %% without two hex digits: write a %% as %%25".formatted(Keys.abbreviate(escaped)));
        }
    }

    /** Reads text that came as one character for each byte. */
    static String utf8(String bytes, Code ifBad) {
        try {
            return UTF_8.newDecoder().decode(ISO_8859_1.encode(bytes)).toString();
        } catch (CharacterCodingException _) {
            throw new Rejection(ifBad, "The name '%s' is not UTF-8".formatted(Keys.abbreviate(bytes)));
        }
    }
}
