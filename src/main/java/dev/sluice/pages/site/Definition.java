package dev.sluice.pages.site;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a component's YAML file says. Every name in it is known, and no call waits for itself. */
public record Definition(
        List<String> params, Map<String, JsonNode> defaults, Optional<Duration> timeout, List<Call> calls) {
    public List<String> required() {
        return params.stream().filter(param -> !defaults.containsKey(param)).toList();
    }

    /** Each parameter's value: its argument, or else its default, or else null. */
    Map<String, JsonNode> bind(Map<String, JsonNode> arguments) {
        var values = new HashMap<String, JsonNode>();
        for (String param : params) {
            JsonNode given = arguments.getOrDefault(param, NullNode.instance);
            values.put(param, given.isNull() ? defaults.getOrDefault(param, given) : given);
        }
        return values;
    }
}
