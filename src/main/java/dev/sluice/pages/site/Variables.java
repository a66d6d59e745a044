package dev.sluice.pages.site;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.pages.Pending;
import dev.sluice.pages.memory.PageMemory;
import dev.sluice.pages.site.template.TemplateValues;
import io.quarkus.qute.CompletedStage;
import io.quarkus.qute.Mapper;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionStage;

/**
 * What the names in one use of a component stand for: values that were given, and results that are on their way. Qute
 * gets each result as a stage, so a component inside a template waits only for the calls that its own tag names.
 */
public final class Variables implements Mapper {
    private final Map<String, JsonNode> given;
    private final PageMemory memory;
    private final Map<String, Pending<JsonNode>> results = new LinkedHashMap<>();

    Variables(Map<String, JsonNode> given, PageMemory memory) {
        this.memory = memory;
        this.given = given;
    }

    void expect(String name, Pending<JsonNode> result) {
        results.put(name, result);
    }

    boolean isGiven(String name) {
        return given.containsKey(name);
    }

    JsonNode await(String name) throws InterruptedException {
        JsonNode value = given.get(name);
        return value != null ? value : result(name).await();
    }

    /** Every call's result by its name, or the first failure. */
    public JsonNode awaitResults() throws InterruptedException {
        Iterator<JsonNode> values =
                Pending.awaitAll(List.copyOf(results.values())).iterator();
        ObjectNode all = JsonNodeFactory.instance.objectNode();
        results.keySet().forEach(name -> all.set(name, values.next()));
        return all;
    }

    @Override
    public boolean appliesTo(String name) {
        return given.containsKey(name) || results.containsKey(name);
    }

    @Override
    public CompletionStage<Object> getAsync(String name) {
        JsonNode value = given.get(name);
        CompletionStage<JsonNode> json =
                value != null ? CompletedStage.of(value) : result(name).stage();
        return json.thenCompose(node -> CompletedStage.of(TemplateValues.of(node, memory)));
    }

    private Pending<JsonNode> result(String name) {
        return Objects.requireNonNull(results.get(name));
    }
}
