package dev.sluice.pages.site.template;

import dev.sluice.pages.PageException;
import dev.sluice.pages.PageException.Kind;
import dev.sluice.pages.PageLimits;
import io.quarkus.qute.Expression;
import io.quarkus.qute.ResultNode;
import io.quarkus.qute.Results;
import io.quarkus.qute.Scope;
import io.quarkus.qute.SectionBlock;
import io.quarkus.qute.SectionHelper;
import io.quarkus.qute.SectionHelperFactory;
import java.util.List;

/**
 * Qute's loop, made fit for what upstreams send. A list that is absent is empty. And since Qute counts up to a number
 * that it is given in place of a list, that number is bounded.
 */
record JsonLoop(SectionHelperFactory<?> usual) implements SectionHelperFactory<SectionHelper> {
    @Override
    public ParametersInfo getParameters() {
        return usual.getParameters();
    }

    @Override
    public List<String> getBlockLabels() {
        return usual.getBlockLabels();
    }

    @Override
    public Scope initializeBlock(Scope outer, BlockInfo block) {
        return usual.initializeBlock(outer, block);
    }

    @Override
    public SectionHelper initialize(SectionInitContext tag) {
        SectionHelper loop = usual.initialize(tag);
        Expression items = tag.getExpression("iterable");
        SectionBlock otherwise = tag.getBlock("else");
        return section -> section.evaluate(items).thenCompose(value -> {
            if (value instanceof Number count && count.doubleValue() > PageLimits.LIST_ITEMS) {
                throw new PageException(
                        Kind.TOO_LARGE,
                        Markup.place(items.getOrigin()) + ": a loop counts to " + PageLimits.LIST_ITEMS + " at most");
            }
            if (value instanceof Results.NotFound missing) {
                TemplateValues.requireMerelyAbsent(missing, items);
            } else if (value != null) {
                var output = new LoopOutput(section);
                return loop.resolve(output).thenCompose(_ -> output.result());
            }
            return otherwise == null ? ResultNode.NOOP : section.execute(otherwise, section.resolutionContext());
        });
    }
}
