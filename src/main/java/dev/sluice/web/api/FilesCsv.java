package dev.sluice.web.api;

import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.sluice.engine.job.JobFile;
import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.view.Listing;
import io.vertx.core.http.HttpConnection;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** All of a job's files as CSV, read and written a page at a time. */
final class FilesCsv implements StreamingOutput {
    static final String MEDIA_TYPE = "text/csv";

    private static final MediaType CSV = new MediaType("text", "csv");
    private static final List<String> COLUMNS =
            List.of("key", "state", "size", "sha256", "attempts", "nextAttemptAt", "deliveredAt", "reason");

    /** What a spreadsheet would run, and the apostrophe itself, so that taking one off always gives the text back. */
    private static final Pattern NEEDS_APOSTROPHE = Pattern.compile("'|[\\t\\r\\n]|\\s*[=+\\-@]");

    private final Function<@Nullable String, Listing<JobFile>> pageAfter;
    private final HttpConnection connection;
    private Listing<JobFile> page;

    /** Reads the first page at once, while a rejection can still become the answer. */
    FilesCsv(Function<@Nullable String, Listing<JobFile>> pageAfter, HttpConnection connection) {
        this.pageAfter = pageAfter;
        this.connection = connection;
        page = pageAfter.apply(null);
    }

    /** Whether a caller with these preferences would rather have CSV than JSON. */
    static boolean isFirstOf(List<MediaType> acceptable) {
        return acceptable.stream()
                .filter(type -> type.isCompatible(CSV) || type.isCompatible(MediaType.APPLICATION_JSON_TYPE))
                .findFirst()
                .filter(type -> !type.isCompatible(MediaType.APPLICATION_JSON_TYPE))
                .isPresent();
    }

    @Override
    public void write(OutputStream out) {
        try {
            CsvGenerator csv = new CsvFactory().createGenerator(out);
            csv.setSchema(CsvSchema.emptySchema().withLineSeparator("\r\n"));
            row(csv, COLUMNS.toArray());
            rows(csv);
            while (page.next() != null) {
                page = pageAfter.apply(page.next());
                rows(csv);
            }
            csv.close();
        } catch (IOException | Rejection _) {
            // The caller has left, or the store has. A cut connection keeps half a list from passing for the whole.
            var _ = connection.close();
        }
    }

    private void rows(CsvGenerator csv) throws IOException {
        for (JobFile file : page.items()) {
            row(
                    csv,
                    file.key(),
                    file.state().word(),
                    file.size(),
                    file.sha256(),
                    file.attempts(),
                    file.nextAttemptAt(),
                    file.deliveredAt(),
                    file.reason());
        }
    }

    private static void row(CsvGenerator csv, @Nullable Object... cells) throws IOException {
        csv.writeStartArray();
        for (Object cell : cells) {
            String text = Objects.toString(cell, "");
            csv.writeString(NEEDS_APOSTROPHE.matcher(text).lookingAt() ? "'" + text : text);
        }
        csv.writeEndArray();
    }
}
