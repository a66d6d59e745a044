package dev.sluice.pages.site.template;

import dev.sluice.pages.memory.PageMemory;
import dev.sluice.pages.memory.PageText;
import io.quarkus.qute.CompletedStage;
import io.quarkus.qute.Expression;
import io.quarkus.qute.ResolutionContext;
import io.quarkus.qute.ResultNode;
import io.quarkus.qute.SectionBlock;
import io.quarkus.qute.SectionHelper.SectionResolutionContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes the results of a loop's rounds from Qute, which would keep objects for each until the template is done. A round
 * that has ended becomes text at once, and one that waits is reserved for.
 */
final class LoopOutput implements SectionResolutionContext {
    private static final int PER_WAITING_ROUND = 2 << 10;

    private final SectionResolutionContext section;
    private final PageMemory memory;
    private final List<CompletableFuture<ResultNode>> parts = new ArrayList<>();
    private @Nullable PageText text;
    private long reserved;

    LoopOutput(SectionResolutionContext section) {
        this.section = section;
        memory = Markup.page(section.resolutionContext()).memory();
    }

    @Override
    public CompletionStage<ResultNode> execute(@Nullable SectionBlock block, ResolutionContext context) {
        CompletableFuture<ResultNode> round = section.execute(block, context).toCompletableFuture();
        if (round.isDone()) {
            text = text == null ? Markup.newText(memory) : text;
            round.join().process(text::append);
        } else {
            memory.reserve(PER_WAITING_ROUND);
            reserved += PER_WAITING_ROUND;
            endText();
            parts.add(round);
        }
        return ResultNode.NOOP;
    }

    /** All the rounds, in their order. Call it when Qute has started the last. */
    CompletionStage<ResultNode> result() {
        endText();
        ResultNode whole = Markup.node(this::moveTo);
        return reserved == 0
                ? CompletedStage.of(whole)
                : CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new))
                        .thenApply(_ -> whole);
    }

    @Override
    public CompletionStage<Map<String, Object>> evaluate(Map<String, Expression> expressions) {
        return section.evaluate(expressions);
    }

    @Override
    public ResolutionContext resolutionContext() {
        return section.resolutionContext();
    }

    @Override
    public ResolutionContext newResolutionContext(Object data, Map<String, SectionBlock> extendingBlocks) {
        return section.newResolutionContext(data, extendingBlocks);
    }

    @Override
    public Map<String, Object> getParameters() {
        return section.getParameters();
    }

    private void endText() {
        if (text != null) {
            text.flush();
            parts.add(CompletableFuture.completedFuture(Markup.node(text::moveTo)));
            text = null;
        }
    }

    private void moveTo(Consumer<String> consumer) {
        parts.forEach(part -> part.resultNow().process(consumer));
        parts.clear();
        memory.release(reserved);
    }
}
