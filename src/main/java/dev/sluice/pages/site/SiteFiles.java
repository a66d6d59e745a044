package dev.sluice.pages.site;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The files below the pages folder, but for hidden ones, which editors and mounted volumes leave there. */
record SiteFiles(Path folder, List<Path> files) {
    static SiteFiles in(Path folder) {
        if (Files.notExists(folder)) {
            return new SiteFiles(folder, List.of());
        }
        if (!Files.isDirectory(folder)) {
            throw new SiteException(folder, "sluice.pages.dir must be a folder");
        }
        try (Stream<Path> paths = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            Stream<Path> visible = paths.filter(path -> !("/" + relative(folder, path)).contains("/."));
            return new SiteFiles(
                    folder, visible.filter(Files::isRegularFile).sorted().toList());
        } catch (IOException | UncheckedIOException e) {
            throw new SiteException(folder, "the pages folder cannot be read: " + e.getMessage());
        }
    }

    /** The files with one of these extensions whose path starts with a prefix, by that path without its extension. */
    Map<String, Path> ofType(Set<String> extensions, String prefix) {
        var byName = new TreeMap<String, Path>();
        for (Path file : files) {
            String path = relative(folder, file);
            int dot = path.lastIndexOf('.');
            String extension = path.substring(dot + 1).toLowerCase(Locale.ROOT);
            if (dot > 0 && extensions.contains(extension) && path.startsWith(prefix)) {
                Path twin = byName.put(path.substring(0, dot), file);
                if (twin != null) {
                    throw new SiteException(file, twin.getFileName() + " has the same name; keep one of them");
                }
            }
        }
        return byName;
    }

    private static String relative(Path folder, Path file) {
        return folder.relativize(file).toString().replace(folder.getFileSystem().getSeparator(), "/");
    }
}
