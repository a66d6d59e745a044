package dev.sluice.pages.site.template;

import dev.sluice.pages.memory.PageMemory;
import io.quarkus.qute.CompletedStage;
import io.quarkus.qute.Expression;
import io.quarkus.qute.ResolutionContext;
import io.quarkus.qute.ResultNode;
import io.quarkus.qute.SectionBlock;
import io.quarkus.qute.SectionHelper.SectionResolutionContext;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Takes the results of a loop's rounds from Qute, which would keep objects for each until the template is done. A round
 * that has ended becomes text at once, and one that waits has its place kept.
 */
final class LoopOutput implements SectionResolutionContext {
    private final SectionResolutionContext section;
    private final PageMemory memory;
    private final Output rounds;

    LoopOutput(SectionResolutionContext section) {
        this.section = section;
        memory = Markup.page(section.resolutionContext()).memory();
        rounds = new Output(memory);
    }

    @Override
    public CompletionStage<ResultNode> execute(@Nullable SectionBlock block, ResolutionContext context) {
        CompletableFuture<ResultNode> round = section.execute(block, context).toCompletableFuture();
        (round.isDone() ? round.join() : Output.later(round, memory)).process(rounds);
        return ResultNode.NOOP;
    }

    /** All the rounds, in their order. Call it when Qute has started the last. */
    CompletionStage<ResultNode> result() {
        return CompletedStage.of(rounds.asResult());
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
}
