package dev.sluice.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.pages.PageException.Kind;
import dev.sluice.pages.json.Json;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * An upstream route that answers for many keys at once. Keys that a page asks of equal batches go out together.
 *
 * @param address has the place {@code {keys}}
 * @param max the most keys in one request
 * @param separator stands between two keys, as it is
 * @param items the dotted path to the results within the answer; empty if they are the answer
 * @param match the dotted path to the key within each result, where the results are a list and not an object by key
 */
public record Batch(Address address, int max, String separator, String items, String match) {
    /** The place in the address that takes the keys. */
    public static final String KEYS = "keys";

    private static final Pattern SEPARATOR = Pattern.compile("(?:[-\\w.~!$&'()*+,;=:@]|%\\p{XDigit}{2})+");

    public Batch {
        if (!address.target().contains("{" + KEYS + "}")) {
            throw new IllegalArgumentException("the address of a batch needs the place {keys}");
        }
        if (max < 1 || max > PageLimits.LIST_ITEMS) {
            throw new IllegalArgumentException("max must be from 1 to " + PageLimits.LIST_ITEMS + ", not " + max);
        }
        if (!SEPARATOR.matcher(separator).matches()) {
            throw new IllegalArgumentException(
                    "the separator must be fit for a URL, such as , or &id=; percent-encode the rest");
        }
    }

    /** A batch of up to 100 keys between commas, whose answer is a list of objects with an {@code id}. */
    public static Batch of(Address address) {
        return new Batch(address, 100, ",", "", "id");
    }

    /** This batch with one of the other places of its address filled. */
    public Batch with(String place, String value) {
        return new Batch(address.with(place, value), max, separator, items, match);
    }

    /** A key as it goes into the address. A server may decode before it splits, so a key cannot hold the separator. */
    String encode(String key) {
        if (key.isEmpty() || key.contains(URLDecoder.decode(separator, UTF_8))) {
            throw new PageException(Kind.BAD_PARAMETER, "a key of " + address + " is empty or holds the separator");
        }
        String encoded = address.encode(KEYS, key);
        // One key that is too long must fail alone, and not with all those that it would travel with.
        var _ = address.withEncoded(KEYS, encoded);
        return encoded;
    }

    /** The results in an answer that were asked for, by key. */
    Map<String, JsonNode> split(JsonNode answer, Set<String> asked) {
        JsonNode results = Json.at(answer, items);
        var byKey = new HashMap<String, JsonNode>();
        if (results.isObject()) {
            results.propertyStream()
                    .filter(field -> asked.contains(field.getKey()))
                    .forEach(field -> byKey.put(field.getKey(), field.getValue()));
            if (results.propertyStream()
                    .anyMatch(it -> !asked.contains(it.getKey()) && isListOfResults(it.getValue()))) {
                throw unusable("has its list inside an object; name that field as the batch's items");
            }
        } else if (results.isArray()) {
            if (!results.isEmpty()
                    && !isListOfResults(results)
                    && !results.valueStream().allMatch(JsonNode::isNull)) {
                throw unusable("has no '" + match + "' in its results; name their key as the batch's match");
            }
            for (JsonNode result : results) {
                String key = Json.at(result, match).asText();
                if (asked.contains(key)) {
                    byKey.putIfAbsent(key, result);
                }
            }
        } else {
            throw unusable("has no list or object" + (items.isEmpty() ? "" : " at '" + items + "'"));
        }
        return byKey;
    }

    private boolean isListOfResults(JsonNode node) {
        return node.isArray()
                && node.valueStream().anyMatch(result -> Json.at(result, match).isValueNode());
    }

    private PageException unusable(String problem) {
        return new PageException(Kind.UPSTREAM, "the answer of " + address + " " + problem);
    }
}
