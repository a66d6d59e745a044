package dev.sluice.nativeimage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the metadata keeps in a binary, from both of GraalVM's formats. An entry's condition is taken to be met. */
final class Registrations {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Map<String, List<JsonNode>> types = new HashMap<>();
    /** Types of the newer format, in which every member can be found, though not used. */
    private final Set<String> queryable = new HashSet<>();

    private final Set<String> proxies = new HashSet<>();
    private final Set<String> downcalls = new HashSet<>();
    private final List<Predicate<String>> resources = new ArrayList<>();

    Registrations(NativeSources sources, OwnMetadata own) throws IOException {
        addNewerFormat(own.json());
        for (String file : sources.metadata("reflect-config.json")) {
            JSON.readTree(file).forEach(entry -> addType(entry.path("name").asText(), entry));
        }
        for (String file : sources.metadata("proxy-config.json")) {
            JSON.readTree(file).forEach(entry -> proxies.add(join(entry.isArray() ? entry : entry.path("interfaces"))));
        }
        for (String file : sources.metadata("resource-config.json")) {
            for (JsonNode pattern : JSON.readTree(file).path("resources").findValues("pattern")) {
                resources.add(Pattern.compile(pattern.asText()).asMatchPredicate());
            }
        }
        for (String file : sources.metadata("reachability-metadata.json")) {
            addNewerFormat(JSON.readTree(file));
        }
    }

    boolean cover(Lookup lookup) {
        List<JsonNode> entries = types.getOrDefault(lookup.target(), List.of());
        String member = lookup.member();
        return switch (lookup.kind()) {
            case CLASS, LOADED_CLASS -> !entries.isEmpty();
            case FIELD ->
                entries.stream().anyMatch(entry -> hasAll(entry, "Fields") || lists(entry.path("fields"), member));
            case METHOD ->
                entries.stream()
                        .anyMatch(entry -> hasAll(entry, member.startsWith("<init>") ? "Constructors" : "Methods")
                                || lists(entry.path("methods"), member));
            case QUERY ->
                queryable.contains(lookup.target()) || entries.stream().anyMatch(entry -> answers(entry, member));
            case ALL_MEMBERS ->
                Stream.of("Constructors", "Fields", "Methods")
                        .allMatch(sort -> entries.stream().anyMatch(entry -> hasAll(entry, sort)));
            case DOWNCALL -> downcalls.contains(lookup.target() + "#" + member);
            case PROXY -> proxies.contains(lookup.target());
            case RESOURCE -> resources.stream().anyMatch(pattern -> pattern.test(lookup.target()));
        };
    }

    private void addNewerFormat(JsonNode file) {
        for (JsonNode entry : file.path("reflection")) {
            JsonNode type = entry.path("type");
            if (type.has("proxy")) {
                proxies.add(join(type.get("proxy")));
            } else {
                addType(type.asText(), entry);
                queryable.add(type.asText());
            }
        }
        for (JsonNode call : file.at("/foreign/downcalls")) {
            downcalls.add(call.path("returnType").asText() + "#" + join(call.path("parameterTypes")));
        }
        for (JsonNode glob : file.path("resources").findValues("glob")) {
            var matcher = FileSystems.getDefault().getPathMatcher("glob:" + glob.asText());
            resources.add(path -> matcher.matches(Path.of(path)));
        }
    }

    private void addType(String name, JsonNode entry) {
        types.computeIfAbsent(name, _ -> new ArrayList<>()).add(entry);
    }

    /** GraalVM gives a record's components once their accessors are registered. */
    private static boolean answers(JsonNode entry, String query) {
        String sort = query.replaceAll("get(Declared)?", "").replace("RecordComponents", "Methods");
        return hasAll(entry, sort)
                || entry.path("queryAllDeclared" + sort).asBoolean()
                || entry.path("queryAllPublic" + sort).asBoolean();
    }

    private static boolean hasAll(JsonNode entry, String sort) {
        return entry.path("allDeclared" + sort).asBoolean()
                || entry.path("allPublic" + sort).asBoolean();
    }

    /** An entry without parameters stands for every method of its name. */
    private static boolean lists(JsonNode members, String wanted) {
        return members.valueStream().anyMatch(member -> {
            String name = member.path("name").asText();
            return wanted.equals(name)
                    || wanted.startsWith(name + "("
                            + (member.has("parameterTypes") ? join(member.get("parameterTypes")) + ")" : ""));
        });
    }

    private static String join(JsonNode names) {
        return names.valueStream().map(JsonNode::asText).collect(Collectors.joining(","));
    }
}
