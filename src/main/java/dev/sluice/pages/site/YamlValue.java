package dev.sluice.pages.site;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * A value in a YAML file that knows where it stands, so that whatever is wrong with it can be told with its line.
 *
 * @param key the dotted keys that lead to it
 * @param node null if nothing was written
 */
record YamlValue(Path file, int line, String key, @Nullable Node node) {
    static YamlValue read(Path file) {
        var options = new LoaderOptions();
        options.setMergeOnCompose(true);
        try (var in = Files.newInputStream(file)) {
            return new YamlValue(file, 1, "", written(new Yaml(options).compose(new UnicodeReader(in))));
        } catch (MarkedYAMLException e) {
            // The exception's own message quotes the line, whose address may hold a secret.
            throw new SiteException(
                    file,
                    e.getProblemMark().getLine() + 1,
                    "not valid YAML; indent with spaces, and put each address in quotes");
        } catch (IOException | YAMLException _) {
            throw new SiteException(file, Files.isReadable(file) ? "not YAML text in UTF-8" : "not a readable file");
        }
    }

    /** The entries of a mapping whose keys are the author's own names. */
    Map<String, YamlValue> entries() {
        return entries(UnaryOperator.identity());
    }

    /** The entries of a mapping that takes only these keys, in any letter case. */
    Map<String, YamlValue> settings(String... known) {
        Map<String, YamlValue> settings = entries(name -> name.toLowerCase(Locale.ROOT));
        settings.forEach((name, value) -> {
            if (!List.of(known).contains(name)) {
                throw value.fault("there is no such key; the keys here are " + String.join(", ", known));
            }
        });
        return settings;
    }

    /** The items of a list. One value is a list of one. */
    List<YamlValue> items() {
        return switch (node) {
            case null -> List.of();
            case SequenceNode list ->
                list.getValue().stream()
                        .map(item -> new YamlValue(file, lineOf(item), key, written(item)))
                        .toList();
            case ScalarNode _ -> List.of(this);
            default -> throw fault("expected a list, such as [a, b]");
        };
    }

    /** The value as it was typed. */
    String text() {
        return switch (node) {
            case null -> throw fault("needs a value");
            case ScalarNode scalar -> scalar.getValue();
            default -> throw fault("expected one value; one that starts with { or [ needs quotes");
        };
    }

    /** The text as read by a function, whose {@link IllegalArgumentException} says what is wrong. */
    <T> T as(Function<String, T> reader) {
        try {
            return reader.apply(text());
        } catch (IllegalArgumentException e) {
            throw fault(String.valueOf(e.getMessage()));
        }
    }

    boolean bool() {
        return switch (text().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw fault("expected true or false");
        };
    }

    int count() {
        if (!text().matches("\\d{1,9}")) {
            throw fault("expected a whole number");
        }
        return Integer.parseInt(text());
    }

    SiteException fault(String problem) {
        return new SiteException(file, line, key.isEmpty() ? problem : key + ": " + problem);
    }

    private Map<String, YamlValue> entries(UnaryOperator<String> spelling) {
        var entries = new LinkedHashMap<String, YamlValue>();
        if (node == null) {
            return entries;
        }
        if (!(node instanceof MappingNode mapping)) {
            throw fault("expected 'key: value' entries");
        }
        for (NodeTuple pair : mapping.getValue()) {
            int at = lineOf(pair.getKeyNode());
            String name = spelling.apply(new YamlValue(file, at, key, pair.getKeyNode()).text());
            var value = new YamlValue(file, at, key.isEmpty() ? name : key + "." + name, written(pair.getValueNode()));
            if (entries.put(name, value) != null) {
                throw value.fault("is given twice");
            }
        }
        return entries;
    }

    private static @Nullable Node written(@Nullable Node node) {
        return node == null || node.getTag().equals(Tag.NULL) ? null : node;
    }

    private static int lineOf(Node node) {
        return node.getStartMark().getLine() + 1;
    }
}
