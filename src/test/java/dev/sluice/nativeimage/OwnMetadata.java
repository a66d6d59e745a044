package dev.sluice.nativeimage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;

/**
 * Sluice's own {@code reachability-metadata.json}. It is written sorted and with an entry on each line, so that changes
 * to it merge.
 */
final class OwnMetadata {
    static final String RESOURCE = "META-INF/native-image/dev.sluice/sluice/reachability-metadata.json";

    private final ObjectNode root;

    OwnMetadata(Path file) throws IOException {
        root = (ObjectNode) new ObjectMapper().readTree(Files.readString(file));
    }

    JsonNode json() {
        return root;
    }

    /** Registers what was used and no more, since GraalVM must be able to link every member that it keeps. */
    void add(Lookup lookup) {
        String target = lookup.target();
        switch (lookup.kind()) {
            case CLASS, LOADED_CLASS, QUERY -> type(target);
            case FIELD -> addOnce(type(target).withArray("fields"), named(lookup.member()));
            case METHOD -> addOnce(type(target).withArray("methods"), method(lookup.member()));
            case ALL_MEMBERS ->
                type(target)
                        .put("allDeclaredConstructors", true)
                        .put("allDeclaredFields", true)
                        .put("allDeclaredMethods", true);
            case PROXY -> {
                ObjectNode entry = root.objectNode();
                entry.putObject("type").set("proxy", list(target));
                addOnce(root.withArray("reflection"), entry);
            }
            case RESOURCE ->
                addOnce(root.withArray("resources"), root.objectNode().put("glob", target));
            case DOWNCALL ->
                addOnce(
                        root.withArray("/foreign/downcalls"),
                        root.objectNode().put("returnType", target).set("parameterTypes", list(lookup.member())));
        }
    }

    void write(Path file) throws IOException {
        Files.writeString(file, """
                {
                  "reflection": [
                %s
                  ],
                  "resources": [
                %s
                  ],
                  "foreign": {"downcalls": [
                %s
                  ]}
                }
                """.formatted(lines("/reflection"), lines("/resources"), lines("/foreign/downcalls")));
    }

    private String lines(String pointer) {
        return root.at(pointer)
                .valueStream()
                .map(entry -> "    " + entry)
                .sorted()
                .collect(Collectors.joining(",\n"));
    }

    private ObjectNode type(String name) {
        ArrayNode types = root.withArray("reflection");
        return types.valueStream()
                .filter(entry -> entry.path("type").asText().equals(name))
                .map(ObjectNode.class::cast)
                .findFirst()
                .orElseGet(() -> types.addObject().put("type", name));
    }

    private JsonNode method(String signature) {
        String[] parts = signature.split("[()]", -1);
        return named(parts[0]).set("parameterTypes", list(parts[1]));
    }

    private ObjectNode named(String name) {
        return root.objectNode().put("name", name);
    }

    private ArrayNode list(String withCommas) {
        ArrayNode list = root.arrayNode();
        if (!withCommas.isEmpty()) {
            for (String name : withCommas.split(",", -1)) {
                list.add(name);
            }
        }
        return list;
    }

    private static void addOnce(ArrayNode entries, JsonNode entry) {
        if (entries.valueStream().noneMatch(entry::equals)) {
            entries.add(entry);
        }
    }
}
