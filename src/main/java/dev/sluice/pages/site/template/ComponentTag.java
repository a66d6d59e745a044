package dev.sluice.pages.site.template;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.pages.Component;
import dev.sluice.pages.Page;
import dev.sluice.pages.PageException;
import dev.sluice.pages.Pending;
import dev.sluice.pages.memory.PageMemory;
import dev.sluice.pages.site.FileComponent;
import io.quarkus.qute.CompletedStage;
import io.quarkus.qute.Expression;
import io.quarkus.qute.ResultNode;
import io.quarkus.qute.Scope;
import io.quarkus.qute.SectionBlock;
import io.quarkus.qute.SectionHelper;
import io.quarkus.qute.SectionHelperFactory;
import io.quarkus.qute.SingleResultNode;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;

/**
 * {@code {#component name param=value}fallback{/component}}. It starts its component and keeps a place for it in the
 * {@link Output}, and Qute goes on to the next tag meanwhile.
 */
record ComponentTag(String name, Map<String, Expression> arguments, boolean hasBody, Map<String, FileComponent> all)
        implements SectionHelper {

    @Override
    public CompletionStage<ResultNode> resolve(SectionResolutionContext section) {
        return section.evaluate(arguments).thenCompose(values -> {
            var json = new HashMap<String, JsonNode>();
            PageMemory memory = Markup.page(section.resolutionContext()).memory();
            arguments.forEach(
                    (param, source) -> json.put(param, TemplateValues.toJson(values.get(param), source, memory)));
            return CompletedStage.of(Output.later(render(section, json), memory));
        });
    }

    private CompletionStage<ResultNode> render(SectionResolutionContext section, Map<String, JsonNode> values) {
        Page page = Markup.page(section.resolutionContext());
        FileComponent component = Objects.requireNonNull(all.get(name));
        return inPlace(page, component.startMarkup(page, values)).exceptionallyCompose(thrown -> {
            if (!(cause(thrown) instanceof PageException failure)) {
                return CompletableFuture.failedFuture(thrown);
            }
            if (component.failsPage()) {
                page.fail(failure);
                return CompletableFuture.failedFuture(failure);
            }
            page.noteGap(name, failure);
            if (hasBody) {
                return section.execute();
            }
            return component
                    .fallback(values)
                    .map(file -> renderFallback(page, file))
                    .orElse(ResultNode.NOOP);
        });
    }

    private CompletionStage<ResultNode> renderFallback(Page page, Component<String> fallback) {
        return inPlace(page, page.start(fallback)).exceptionally(thrown -> {
            if (cause(thrown) instanceof PageException failure) {
                page.noteGap(name + ".fallback", failure);
            }
            return new SingleResultNode("");
        });
    }

    /** The markup's memory passes to the text that takes it in. */
    private static CompletionStage<ResultNode> inPlace(Page page, Pending<String> markup) {
        return markup.stage()
                .thenApply(html -> Markup.node(consumer -> {
                    page.memory().release(PageMemory.sizeOf(html));
                    consumer.accept(html);
                }));
    }

    private static Throwable cause(Throwable thrown) {
        return thrown instanceof CompletionException ? Objects.requireNonNullElse(thrown.getCause(), thrown) : thrown;
    }

    record Factory(Map<String, FileComponent> all) implements SectionHelperFactory<ComponentTag> {
        /** No parameter can have this name. */
        private static final String NAME = "component's name";

        @Override
        public ParametersInfo getParameters() {
            return ParametersInfo.builder()
                    .addParameter(NAME)
                    .checkNumberOfParams(false)
                    .build();
        }

        @Override
        public Scope initializeBlock(Scope outer, BlockInfo block) {
            block.getParameters().forEach((param, value) -> {
                if (param.matches("\\d+")) {
                    throw block.error("write a component's parameters as name=value")
                            .origin(block.getOrigin())
                            .build();
                }
                if (!param.equals(NAME)) {
                    block.addExpression(param, value);
                }
            });
            return outer;
        }

        @Override
        public ComponentTag initialize(SectionInitContext tag) {
            SectionBlock body = tag.getBlocks().getFirst();
            String name = tag.getParameter(NAME).replaceAll("^['\"]|['\"]$", "");
            return new ComponentTag(name, body.expressions, !body.isEmpty(), all);
        }
    }
}
