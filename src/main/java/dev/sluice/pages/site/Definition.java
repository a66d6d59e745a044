package dev.sluice.pages.site;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a component's YAML file says. Every name in it is known, and no call waits for itself.
 *
 * @param failsPage whether its failure is the page's
 */
public record Definition(
        List<String> params,
        Map<String, JsonNode> defaults,
        Optional<Duration> timeout,
        boolean failsPage,
        List<Call> calls) {
    /** Those of its parameters and calls. */
    public List<String> names() {
        return Stream.concat(params.stream(), calls.stream().map(Call::name)).toList();
    }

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
