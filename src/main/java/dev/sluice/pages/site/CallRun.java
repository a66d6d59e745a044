package dev.sluice.pages.site;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.sluice.pages.Address;
import dev.sluice.pages.Batch;
import dev.sluice.pages.Component;
import dev.sluice.pages.Page;
import dev.sluice.pages.PageException;
import dev.sluice.pages.PageException.Kind;
import dev.sluice.pages.PageLimits;
import dev.sluice.pages.Pending;
import dev.sluice.pages.json.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A call as a component: it waits for what it names, then requests. Nobody has to work out an order. */
record CallRun(String component, Call call, Variables variables) implements Component<JsonNode> {
    @Override
    public JsonNode render(Page page) throws InterruptedException {
        var known = new HashMap<String, JsonNode>();
        for (String name : call.needs()) {
            known.put(name, variables.await(name));
        }
        if (call.each().isEmpty()) {
            return one(known).render(page);
        }
        Component<JsonNode> all = inner -> list().addAll(inner.use(onePerItem(known)));
        return tolerant(all, list()).render(page);
    }

    private List<Component<JsonNode>> onePerItem(Map<String, JsonNode> known) {
        Reference each = call.each().orElseThrow();
        JsonNode whole = valueOf(each.name(), known);
        JsonNode items = whole.isNull() ? whole : Json.at(whole, each.path());
        if (!items.isArray() && !items.isNull()) {
            throw unfit(each, "is not a list");
        }
        if (items.size() > PageLimits.LIST_ITEMS) {
            throw new PageException(
                    Kind.TOO_LARGE,
                    each + " has " + items.size() + " items, and 'each' takes " + PageLimits.LIST_ITEMS);
        }
        return items.valueStream()
                .map(item -> {
                    var withItem = new HashMap<>(known);
                    withItem.put(Reference.ITEM, item);
                    return one(withItem);
                })
                .toList();
    }

    /** A request that would be made from a call without a result is left out, so that one gap does not become many. */
    private Component<JsonNode> one(Map<String, JsonNode> known) {
        Stream<String> calls = call.inputs().map(Reference::name).filter(name -> !variables.isGiven(name));
        boolean leftOut = calls.anyMatch(name -> valueOf(name, known).isNull());
        return leftOut
                ? _ -> NullNode.instance
                : tolerant(page -> request(page, known).await(), NullNode.instance);
    }

    private Pending<JsonNode> request(Page page, Map<String, JsonNode> known) {
        if (call.bulk().isPresent()) {
            Batch batch = call.bulk().get().batch();
            for (Reference place : call.places()) {
                batch = batch.with(place.toString(), text(place, known));
            }
            return page.request(batch, text(call.bulk().get().key(), known));
        }
        Address address = call.address();
        for (Reference place : call.places()) {
            address = address.with(place.toString(), text(place, known));
        }
        return page.request(address);
    }

    /** What an optional call's remote does not have is no gap: the page is whole without it. */
    private Component<JsonNode> tolerant(Component<JsonNode> work, JsonNode otherwise) {
        if (!call.optional()) {
            return work;
        }
        return page -> {
            try {
                return work.render(page);
            } catch (PageException failure) {
                if (failure.kind() != Kind.ABSENT) {
                    page.noteGap(component + "." + call.name(), failure);
                }
                return otherwise;
            }
        };
    }

    private String text(Reference reference, Map<String, JsonNode> known) {
        JsonNode value = Json.at(valueOf(reference.name(), known), reference.path());
        if (value.isNull() || !value.isValueNode()) {
            throw unfit(reference, value.isContainerNode() ? "is not text or a number" : "has no value");
        }
        return value.asText();
    }

    private PageException unfit(Reference reference, String problem) {
        return new PageException(
                variables.isGiven(reference.name()) ? Kind.BAD_PARAMETER : Kind.UPSTREAM,
                "the call '" + call.name() + "' needs " + reference + ", which " + problem);
    }

    private static JsonNode valueOf(String name, Map<String, JsonNode> known) {
        return known.getOrDefault(name, NullNode.instance);
    }

    private static ArrayNode list() {
        return JsonNodeFactory.instance.arrayNode();
    }
}
