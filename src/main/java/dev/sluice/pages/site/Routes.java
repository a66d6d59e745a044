package dev.sluice.pages.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the page for a path. A name in square brackets stands for any one segment, and a plain name goes before it. */
final class Routes {
    private static final String INDEX = "index";
    private static final Pattern PARAMETER = Pattern.compile("\\[([A-Za-z_][\\w-]*)]");

    /** What each parameter is written as among the keys. No file's name can have it. */
    private static final String ANY = "/";

    private final Map<String, Routes> below = new HashMap<>();
    private @Nullable String page;

    /** A page's name, and the values of its path parameters. */
    record Match(String page, Map<String, String> parameters) {}

    /** The names of a page's path parameters. */
    static List<String> parametersOf(String page) {
        return Stream.of(page.split("/"))
                .flatMap(segment -> parameter(segment).stream())
                .toList();
    }

    /** @throws SiteException if the page's paths are another's too */
    void add(String name, Path file) {
        List<String> parameters = parametersOf(name);
        if (Set.copyOf(parameters).size() < parameters.size()) {
            throw new SiteException(file, "its path has two parameters of one name");
        }
        Routes routes = this;
        for (String segment : name.split("/", -1)) {
            routes = routes.below.computeIfAbsent(parameter(segment).isPresent() ? ANY : segment, _ -> new Routes());
        }
        if (routes.page != null) {
            throw new SiteException(file, routes.page + ".html answers the same paths; keep one of them");
        }
        routes.page = name;
    }

    /** Takes a percent-encoded path with no slash at its start. One at its end asks for a folder's index first. */
    Optional<Match> find(String path) {
        List<String> segments = Stream.of(path.split("/"))
                .filter(segment -> !segment.isEmpty())
                .map(segment -> URLDecoder.decode(segment.replace("+", "%2B"), UTF_8))
                .toList();
        return find(segments, path.endsWith("/")).map(name -> new Match(name, bind(name, segments)));
    }

    private Optional<String> find(List<String> segments, boolean asFolder) {
        if (segments.isEmpty()) {
            Optional<String> index = child(INDEX).map(routes -> routes.page);
            return asFolder
                    ? index.or(() -> Optional.ofNullable(page))
                    : Optional.ofNullable(page).or(() -> index);
        }
        String first = segments.getFirst();
        List<String> rest = segments.subList(1, segments.size());
        return Stream.of(rest.isEmpty() ? first.replaceFirst("\\.html$", "") : first, ANY)
                .flatMap(key -> child(key).flatMap(routes -> routes.find(rest, asFolder)).stream())
                .findFirst();
    }

    private Optional<Routes> child(String key) {
        return Optional.ofNullable(below.get(key));
    }

    private static Map<String, String> bind(String page, List<String> segments) {
        var values = new LinkedHashMap<String, String>();
        Iterator<String> names = List.of(page.split("/")).iterator();
        for (String segment : segments) {
            parameter(names.next()).ifPresent(name -> values.put(name, segment));
        }
        return values;
    }

    private static Optional<String> parameter(String segment) {
        Matcher parameter = PARAMETER.matcher(segment);
        return parameter.matches() ? Optional.of(parameter.group(1)) : Optional.empty();
    }
}
