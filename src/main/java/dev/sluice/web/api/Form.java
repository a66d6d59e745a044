package dev.sluice.web.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Keys;
import dev.sluice.engine.job.Rejection;
import dev.sluice.web.body.DigestCheck;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jboss.resteasy.reactive.common.util.CaseInsensitiveMap;
import org.jboss.resteasy.reactive.server.core.multipart.MultipartParser;
import org.jspecify.annotations.Nullable;

/** A multipart form that is read as it arrives. Each part is a file, and its file name is its key. */
final class Form implements MultipartParser.PartHandler {
    /** The parser holds a part's headers in memory, so there is a limit to what may come between two files. */
    private static final int MAX_BETWEEN_FILES = 256 << 10;

    /** The memory for each byte of headers that are as short as can be. */
    private static final int HEADER_EXPANSION = 32;

    private static final Pattern PARAMETER =
            Pattern.compile(";\\s*+([\\w*-]++)\\s*+=\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^;]*+))");

    private static final Set<String> UNENCODED = Set.of("binary", "8bit", "7bit");
    private static final String EXTENDED = "UTF-8''";

    private final Opener opener;
    private final MultipartParser.ParseState parser;
    private WritableByteChannel file = Channels.newChannel(OutputStream.nullOutputStream());
    private DigestCheck digests = new DigestCheck(_ -> List.of());
    private String key = "";
    private ByteBuffer chunk = ByteBuffer.allocate(0);
    private long sinceFile;

    interface Opener {
        /** Takes the file before as complete, and gives where the next one's bytes go. */
        OutputStream open(String key, @Nullable String contentType);
    }

    Form(String contentType, Opener opener) {
        this.opener = opener;
        String boundary = parameter(contentType, "boundary")
                .orElseThrow(() ->
                        Rejection.invalid("The form's Content-Type has no boundary: let the client set that header"));
        parser = MultipartParser.beginParse(this, boundary.getBytes(ISO_8859_1), ISO_8859_1.name());
    }

    void read(byte[] bytes) {
        sinceFile += bytes.length;
        chunk = ByteBuffer.wrap(bytes);
        try {
            parser.parse(chunk);
        } catch (IOException _) {
            throw Rejection.invalid("The headers of a part of the form cannot be read");
        } finally {
            chunk = ByteBuffer.allocate(0);
        }
        if (sinceFile > MAX_BETWEEN_FILES) {
            throw Rejection.invalid("The form has over %d bytes that belong to no file".formatted(MAX_BETWEEN_FILES));
        }
    }

    /** The most memory that the parser holds now, for headers whose end it has yet to see. */
    long memoryHeld() {
        return parser.isComplete() ? 0 : HEADER_EXPANSION * sinceFile;
    }

    void checkComplete() {
        if (!parser.isComplete()) {
            throw Rejection.invalid("The form ends before its closing boundary");
        }
    }

    @Override
    public void beginPart(CaseInsensitiveMap<String> headers) {
        String encoding = headers.getFirst("Content-Transfer-Encoding");
        if (encoding != null && !UNENCODED.contains(encoding.toLowerCase(Locale.ROOT))) {
            throw Rejection.invalid("A form's files are kept as they are sent: leave out Content-Transfer-Encoding");
        }
        digests = new DigestCheck(name -> Objects.requireNonNullElse(headers.get(name), List.of()));
        key = key(Objects.requireNonNullElse(headers.getFirst("Content-Disposition"), ""));
        file = Channels.newChannel(opener.open(key, headers.getFirst("Content-Type")));
        sinceFile = chunk.remaining();
    }

    @Override
    public void data(ByteBuffer bytes) throws IOException {
        digests.update(bytes);
        file.write(bytes);
        sinceFile = chunk.remaining();
    }

    @Override
    public void endPart() {
        digests.verify("The form's file '%s'".formatted(Keys.abbreviate(key)));
    }

    private static String key(String disposition) {
        return parameter(disposition, "filename*")
                .filter(name -> name.regionMatches(true, 0, EXTENDED, 0, EXTENDED.length()))
                .map(name -> Escapes.decode(name.substring(EXTENDED.length()), Code.INVALID_KEY))
                .or(() -> parameter(disposition, "filename").map(name -> Escapes.utf8(name, Code.INVALID_KEY)))
                .orElseThrow(() ->
                        Rejection.invalid("The form's field '%s' is not a file. With curl, write -F file=@PATH"
                                .formatted(Keys.abbreviate(
                                        parameter(disposition, "name").orElse("")))));
    }

    private static Optional<String> parameter(String header, String name) {
        return PARAMETER
                .matcher(header)
                .results()
                .filter(found -> found.group(1).equalsIgnoreCase(name))
                // Browsers leave a backslash as it is, so it escapes only what it has to.
                .map(found -> found.group(2) == null
                        ? found.group(3).strip()
                        : found.group(2).replaceAll("\\\\([\"\\\\])", "$1"))
                .findFirst();
    }
}
