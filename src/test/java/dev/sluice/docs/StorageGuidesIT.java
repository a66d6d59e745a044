package dev.sluice.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Minio;
import dev.sluice.testing.SampleFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the guides that use S3, and the README's section on it, against MinIO. rclone reads the bucket back. */
@Tag("servers")
class StorageGuidesIT {
    private static final String BUCKET = ":s3:backups/";

    private static Minio minio;

    @TempDir
    Path folder;

    private Path photos;
    private Map<String, String> files;

    @BeforeAll
    static void startMinio(@TempDir Path data) {
        minio = Minio.start(data);
        minio.createBucket("backups");
    }

    @AfterAll
    static void stopMinio() {
        minio.close();
    }

    @BeforeEach
    void makePhotos() throws IOException {
        minio.rclone("delete", BUCKET);
        photos = folder.resolve("photos");
        files = SampleFiles.make(photos, 20);
    }

    @Test
    void theReadmeGoesToS3AndBack() throws IOException {
        try (var readme = withCredentials("README.md")) {
            readme.run(readme.commandsOf("To S3 and back"), 0);
        }

        assertThat(stored("2026")).isEqualTo(files);
        assertThat(SampleFiles.in(folder.resolve("restored"))).isEqualTo(files);
    }

    @Test
    void aFolderIsBackedUpProvedAndKeptUpToDate() throws IOException {
        files.put("draft.jpg", SampleFiles.write(photos, "draft.jpg", "draft"));
        SampleFiles.write(photos, "edit.tmp", "left out");
        try (var guide = withCredentials("docs/guides/backup.md")) {
            guide.follow("Set the credentials");
            guide.follow("Copy the folder");
            assertThat(stored("photos")).isEqualTo(files);
            assertThat(folder.resolve("backup.csv")).content().contains(files.values());

            String verify = guide.commandsOf("Prove the copy");
            guide.follow("Prove the copy");
            SampleFiles.write(folder, "damaged", "DRAFT");
            minio.rclone("copyto", "--ignore-times", folder.resolve("damaged").toString(), BUCKET + "photos/draft.jpg");
            assertThat(guide.run(verify, 1)).containsPattern("differs +draft.jpg");

            Files.delete(photos.resolve("draft.jpg"));
            files.remove("draft.jpg");
            files.put("holiday.jpg", SampleFiles.write(photos, "holiday.jpg", "sea"));
            guide.follow("Keep it up to date");
            assertThat(stored("photos")).isEqualTo(files);
            guide.assertFinished();
        }
    }

    @Test
    void aBackupIsRestoredWithNothingButItsCredentials() throws IOException {
        String holiday = SampleFiles.write(photos, "2026/holiday.jpg", "sea");
        files.put("2026/holiday.jpg", holiday);
        var taken = FileTime.from(Instant.parse("2026-01-02T03:04:05Z"));
        Files.setLastModifiedTime(photos.resolve("2026/holiday.jpg"), taken);
        minio.rclone("move", photos.toString(), BUCKET + "photos");
        try (var guide = withCredentials("docs/guides/restore.md")) {
            guide.follow("Set the credentials");
            guide.follow("Restore one file");
            assertThat(SampleFiles.in(folder.resolve("recovered"))).isEqualTo(Map.of("holiday.jpg", holiday));
            assertThat(Files.getLastModifiedTime(folder.resolve("recovered/holiday.jpg")))
                    .isEqualTo(taken);

            guide.follow("Restore everything");
            assertThat(SampleFiles.in(folder.resolve("restored"))).isEqualTo(files);
            guide.assertFinished();
        }
    }

    @Test
    void whatRcloneUploadedIsNotSentAgainByItsSettingsOrByAnAwsProfile() throws IOException {
        minio.rclone("copy", photos.toString(), BUCKET + "photos");
        SampleFiles.write(folder, ".config/rclone/rclone.conf", """
                [store]
                type = s3
                provider = Minio
                endpoint = %s
                access_key_id = %s
                secret_access_key = %s
                """.formatted(
                        minio.endpoint(), Minio.ACCESS_KEY, Minio.SECRET_KEY));
        SampleFiles.write(folder, ".aws/config", """
                [profile backup]
                endpoint_url = %s
                aws_access_key_id = %s
                aws_secret_access_key = %s
                """.formatted(minio.endpoint(), Minio.ACCESS_KEY, Minio.SECRET_KEY));
        try (var guide = new Walkthrough("docs/guides/migrate.md", folder)
                .replacing("ACCESS_KEY=...", "ACCESS_KEY=" + Minio.ACCESS_KEY)
                .replacing("SECRET_KEY=...", "SECRET_KEY=" + Minio.SECRET_KEY)) {
            assertThat(guide.follow("From rclone")).contains(" 0 files (0 B) to send, 20 unchanged");

            files.put("new.jpg", SampleFiles.write(photos, "new.jpg", "new"));
            assertThat(guide.follow("From the AWS CLI")).contains(" 1 file (3 B) sent, 20 unchanged");
            assertThat(stored("photos")).isEqualTo(files);
            guide.assertFinished();
        }
    }

    private Walkthrough withCredentials(String page) throws IOException {
        return new Walkthrough(page, folder)
                .replacing("AWS_ACCESS_KEY_ID=...", "AWS_ACCESS_KEY_ID=" + Minio.ACCESS_KEY)
                .replacing("AWS_SECRET_ACCESS_KEY=...", "AWS_SECRET_ACCESS_KEY=" + Minio.SECRET_KEY)
                .replacing("http://127.0.0.1:9000", minio.endpoint());
    }

    private Map<String, String> stored(String prefix) throws IOException {
        Path copy = Files.createTempDirectory(folder, "stored");
        minio.rclone("copy", BUCKET + prefix, copy.toString());
        return SampleFiles.in(copy);
    }
}
