package dev.sluice.pages.site;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.pages.Address;
import dev.sluice.pages.Batch;
import dev.sluice.pages.upstream.CallOptions;
import dev.sluice.remote.settings.Units;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Reads and checks one component's YAML file. */
final class DefinitionFile {
    private static final Set<String> RESERVED = Set.of(Reference.ITEM, "this", "true", "false", "null");

    private final Map<String, Set<String>> remotes;
    private final Set<String> names = new LinkedHashSet<>();

    /** Takes each remote's {@code pass-headers}, by its name. */
    DefinitionFile(Map<String, Set<String>> remotes) {
        this.remotes = remotes;
    }

    Definition read(Path file) {
        Map<String, YamlValue> top =
                YamlValue.read(file).settings("params", "defaults", "timeout", "required", "calls");
        List<String> params = optional(top, "params").map(YamlValue::items).orElse(List.of()).stream()
                .map(param -> declare(param.text(), param))
                .toList();
        var defaults = new HashMap<String, JsonNode>();
        entries(top, "defaults").forEach((param, value) -> {
            if (!params.contains(param)) {
                throw value.fault("is not among the params");
            }
            defaults.put(param, TextNode.valueOf(value.text()));
        });
        return new Definition(
                params,
                defaults,
                optional(top, "timeout").map(DefinitionFile::timeout),
                isTrue(top, "required"),
                calls(entries(top, "calls")));
    }

    private static Duration timeout(YamlValue value) {
        Duration timeout = value.as(Units::duration);
        if (!timeout.isPositive()) {
            throw value.fault("must be more than zero");
        }
        return timeout;
    }

    private List<Call> calls(Map<String, YamlValue> entries) {
        entries.forEach(this::declare);
        var calls = new ArrayList<Call>();
        var needs = new LinkedHashMap<String, List<String>>();
        entries.forEach((name, entry) -> {
            calls.add(call(name, entry));
            needs.put(name, calls.getLast().needs());
        });
        Cycles.find(needs).ifPresent(cycle -> {
            throw Objects.requireNonNull(entries.get(cycle.getFirst()))
                    .fault("these wait for each other in a cycle: " + String.join(" -> ", cycle));
        });
        return calls;
    }

    private Call call(String name, YamlValue entry) {
        Map<String, YamlValue> call =
                entry.settings("get", "each", "optional", "batch", "cache", "stale", "pass-headers");
        YamlValue get = optional(call, "get").orElseThrow(() -> entry.fault("needs get: \"remote:path\""));
        Address plain = get.as(Address::of);
        Set<String> passable = remotes.get(plain.remote());
        if (passable == null) {
            throw get.fault("there is no http remote named '%s'; the settings have %s"
                    .formatted(plain.remote(), remotes.isEmpty() ? "none" : new TreeSet<>(remotes.keySet())));
        }
        boolean optional = isTrue(call, "optional");
        Address address = (optional ? plain.asOptional() : plain).withOptions(options(call, passable));
        Optional<Reference> each = optional(call, "each").map(list -> reference(list, bare(list), false));
        Optional<Call.Bulk> bulk = optional(call, "batch").map(batch -> bulk(batch, address, each.isPresent()));
        List<Reference> places = address.places().stream()
                .filter(place -> bulk.isEmpty() || !place.equals(Batch.KEYS))
                .map(place -> reference(get, place, each.isPresent()))
                .toList();
        return new Call(name, address, places, each, bulk, optional);
    }

    private static CallOptions options(Map<String, YamlValue> call, Set<String> passable) {
        return new CallOptions(
                optional(call, "pass-headers")
                        .map(list -> list.items().stream()
                                .map(header -> headerName(header, passable))
                                .collect(Collectors.toUnmodifiableSet())),
                durationOrZero(call, "cache"),
                durationOrZero(call, "stale"));
    }

    private static String headerName(YamlValue header, Set<String> passable) {
        String name = header.text().toLowerCase(Locale.ROOT);
        if (!passable.contains(name)) {
            throw header.fault("'" + header.text() + "' is not among the remote's pass-headers in the settings");
        }
        return name;
    }

    private Call.Bulk bulk(YamlValue entry, Address address, boolean hasItem) {
        Map<String, YamlValue> batch = entry.settings("key", "max", "separator", "items", "match");
        YamlValue key = optional(batch, "key").orElseThrow(() -> entry.fault("needs a key, such as key: id"));
        try {
            Batch usual = Batch.of(address);
            return new Call.Bulk(
                    new Batch(
                            address,
                            optional(batch, "max").map(YamlValue::count).orElse(usual.max()),
                            optional(batch, "separator").map(YamlValue::text).orElse(usual.separator()),
                            optional(batch, "items").map(YamlValue::text).orElse(usual.items()),
                            optional(batch, "match").map(YamlValue::text).orElse(usual.match())),
                    reference(key, bare(key), hasItem));
        } catch (IllegalArgumentException e) {
            throw entry.fault(String.valueOf(e.getMessage()));
        }
    }

    private Reference reference(YamlValue where, String text, boolean hasItem) {
        Reference reference = where.as(_ -> Reference.parse(text));
        if (reference.name().equals(Reference.ITEM)) {
            if (!hasItem) {
                throw where.fault("'it' is the item of a list, which the call must name with each");
            }
        } else if (!names.contains(reference.name())) {
            throw where.fault("'%s' is no parameter or call; there are %s".formatted(reference.name(), names));
        }
        return reference;
    }

    private String declare(String name, YamlValue where) {
        if (!name.matches("[A-Za-z_][\\w-]*") || RESERVED.contains(name)) {
            throw where.fault("'" + name + "' cannot be a name; use a word of ASCII letters, digits, - and _"
                    + " other than it, this, true, false and null");
        }
        if (!names.add(name)) {
            throw where.fault("the name '" + name + "' is used twice");
        }
        return name;
    }

    /** A reference that stands alone needs no braces, but may have them. */
    private static String bare(YamlValue value) {
        return value.text().strip().replaceFirst("^\\{\\s*(.*?)\\s*}$", "$1");
    }

    private static boolean isTrue(Map<String, YamlValue> settings, String key) {
        return optional(settings, key).map(YamlValue::bool).orElse(false);
    }

    private static Duration durationOrZero(Map<String, YamlValue> settings, String key) {
        return optional(settings, key).map(value -> value.as(Units::duration)).orElse(Duration.ZERO);
    }

    private static Optional<YamlValue> optional(Map<String, YamlValue> settings, String key) {
        return Optional.ofNullable(settings.get(key));
    }

    private static Map<String, YamlValue> entries(Map<String, YamlValue> settings, String key) {
        return optional(settings, key).map(YamlValue::entries).orElse(Map.of());
    }
}
