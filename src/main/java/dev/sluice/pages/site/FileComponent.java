package dev.sluice.pages.site;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.pages.Component;
import dev.sluice.pages.Page;
import dev.sluice.pages.Pending;
import dev.sluice.pages.site.template.Markup;
import io.quarkus.qute.Template;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The files that share one name below {@code components/}. It changes only while its site is being read. */
public final class FileComponent {
    private final String name;

    @Nullable
    Definition definition;

    @Nullable
    Template markup;

    @Nullable
    Template fallback;

    FileComponent(String name) {
        this.name = name;
    }

    String name() {
        return name;
    }

    /** Empty for a component that is only markup, which takes any parameters. */
    public Optional<Definition> definition() {
        return Optional.ofNullable(definition);
    }

    public Optional<Template> markup() {
        return Optional.ofNullable(markup);
    }

    public boolean failsPage() {
        return definition != null && definition.failsPage();
    }

    Pending<JsonNode> startData(Page outer, Map<String, JsonNode> arguments) {
        return start(outer, page -> startCalls(page, arguments).awaitResults());
    }

    public Pending<String> startMarkup(Page outer, Map<String, JsonNode> arguments) {
        return start(outer, page -> Markup.render(markup().orElseThrow(), startCalls(page, arguments), page));
    }

    /** The fallback file, which sees the parameters alone. */
    public Optional<Component<String>> fallback(Map<String, JsonNode> arguments) {
        return Optional.ofNullable(fallback)
                .map(template -> page -> Markup.render(template, variables(page, arguments), page));
    }

    private <T> Pending<T> start(Page outer, Component<T> component) {
        return definition()
                .flatMap(Definition::timeout)
                .map(timeout -> outer.start(component, timeout))
                .orElseGet(() -> outer.start(component));
    }

    /** No call runs until this fiber parks, so each finds all the others among the variables, whatever their order. */
    private Variables startCalls(Page page, Map<String, JsonNode> arguments) {
        Variables variables = variables(page, arguments);
        if (definition != null) {
            for (Call call : definition.calls()) {
                variables.expect(call.name(), page.start(new CallRun(name, call, variables)));
            }
        }
        return variables;
    }

    private Variables variables(Page page, Map<String, JsonNode> arguments) {
        return new Variables(definition == null ? arguments : definition.bind(arguments), page.memory());
    }
}
