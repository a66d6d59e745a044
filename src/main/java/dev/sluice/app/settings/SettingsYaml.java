package dev.sluice.app.settings;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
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
 * A settings file as dotted keys. SmallRye's own YAML source would let a repeated key win in silence, and forget line
 * numbers; here each value also stays the text that was typed, so a password of {@code no} or {@code 007} is just that.
 */
final class SettingsYaml {
    private static final int MAX_DEPTH = 8;
    private static final int MAX_SIZE = 1 << 20;

    /** Text copied from a web page has these. YAML takes one for a letter, and then complains of something else. */
    private static final Pattern NO_BREAK_SPACE = Pattern.compile("^[ \\w.-]*(: *)?\\u00a0");

    /** The settings that are lists of words. Brackets keep an empty one from passing for no value. */
    private static final Pattern LISTS = Pattern.compile("sluice\\.remotes\\.[^.]+\\.(allow|host-key|pass-headers)");

    /** Lists whose items may hold spaces and commas, and so get a line each. */
    private static final Pattern LISTS_OF_TEXTS =
            Pattern.compile("sluice\\.(callers\\.[^.]+\\.(read|write|delete)|schedules\\.[^.]+\\.(include|exclude))");

    private final Path file;
    private final Mistakes mistakes;
    private final Map<String, Entry> entries = new LinkedHashMap<>();

    /** A value, empty if the key has none, and the line of its key. */
    record Entry(String text, int line) {}

    private SettingsYaml(Path file, Mistakes mistakes) {
        this.file = file;
        this.mistakes = mistakes;
    }

    /** Throws only if the file cannot be understood at all. */
    static Map<String, Entry> read(Path file, Mistakes mistakes) {
        var yaml = new SettingsYaml(file, mistakes);
        Node root = yaml.parse();
        if (root instanceof MappingNode mapping) {
            yaml.flatten("", mapping, 0);
        } else if (root != null && !root.getTag().equals(Tag.NULL)) {
            throw new SettingsException(file + ": expected settings below a line 'sluice:'");
        }
        return yaml.entries;
    }

    private @Nullable Node parse() {
        var options = new LoaderOptions();
        options.setMergeOnCompose(true);
        try (var in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_SIZE + 1);
            if (bytes.length > MAX_SIZE) {
                throw new SettingsException(file + ": over 1 MiB, which is too large for a settings file");
            }
            String text = new UnicodeReader(new ByteArrayInputStream(bytes)).readAllAsString();
            rejectNoBreakSpaces(text.lines().toList());
            return new Yaml(options).compose(Reader.of(text));
        } catch (NoSuchFileException e) {
            throw new SettingsException(file + ": there is no such settings file");
        } catch (MarkedYAMLException e) {
            // The exception's whole message quotes the line, and its problem may end with what it found there.
            String problem = e.getProblem().contains("\\t(TAB)")
                    ? "indent with spaces, not tabs"
                    : e.getProblem()
                                    .replaceFirst("(?s)^found character .*", "a line or a value starts with a mark")
                                    .replaceFirst("(?s)(,? but found|(?<=alias|character|handle) ).*", "")
                            + "; check the indentation, and quote a value that has ${...} or other marks";
            throw at(e.getProblemMark().getLine() + 1, "not valid YAML: " + problem);
        } catch (IOException | YAMLException e) {
            boolean readable = Files.isRegularFile(file) && Files.isReadable(file);
            throw new SettingsException(file + (readable ? ": not YAML text in UTF-8" : ": not a readable file"));
        }
    }

    private void rejectNoBreakSpaces(List<String> lines) {
        for (int i = 0; i < lines.size(); i++) {
            if (NO_BREAK_SPACE.matcher(lines.get(i)).find()) {
                throw at(i + 1, "has a no-break space; type a plain one in its place");
            }
        }
    }

    private void flatten(String prefix, MappingNode mapping, int depth) {
        var seen = new LinkedHashMap<String, Integer>();
        for (NodeTuple pair : mapping.getValue()) {
            int line = pair.getKeyNode().getStartMark().getLine() + 1;
            if (!(pair.getKeyNode() instanceof ScalarNode name) || depth > MAX_DEPTH) {
                throw at(line, "expected a setting's name; a value that starts with { needs quotes");
            }
            String key = prefix + name.getValue();
            if (seen.put(key, line) != null || entries.containsKey(key)) {
                reject(key, line, "is given twice");
                continue;
            }
            switch (pair.getValueNode()) {
                case MappingNode inner when inner.getValue().isEmpty() -> entries.put(key, new Entry("", line));
                case MappingNode inner -> flatten(key + ".", inner, depth + 1);
                case ScalarNode value ->
                    entries.put(key, new Entry(value.getTag().equals(Tag.NULL) ? "" : value.getValue(), line));
                case SequenceNode list
                when LISTS.matcher(key).matches() ->
                    entries.put(key, new Entry("[" + String.join(", ", items(list, key, line, "words")) + "]", line));
                case SequenceNode list
                when LISTS_OF_TEXTS.matcher(key).matches() ->
                    entries.put(
                            key, new Entry(String.join("\n", items(list, key, line, "texts, each in quotes")), line));
                default -> reject(key, line, "takes no list; write 'name: value' lines without dashes");
            }
        }
    }

    private List<String> items(SequenceNode list, String key, int line, String kind) {
        var items = new ArrayList<String>();
        for (Node item : list.getValue()) {
            if (item instanceof ScalarNode scalar) {
                items.add(scalar.getValue());
            } else {
                reject(key, line, "takes a list of " + kind);
            }
        }
        return items;
    }

    private void reject(String key, int line, String problem) {
        mistakes.add(key, line, file + ", line " + line + ": " + key + " " + problem);
    }

    private SettingsException at(int line, String problem) {
        return new SettingsException(file + ", line " + line + ": " + problem);
    }
}
