package dev.sluice.pages.site.template;

import dev.sluice.pages.PageException;
import dev.sluice.pages.PageException.Kind;
import io.quarkus.qute.Scope;
import io.quarkus.qute.SectionHelper;
import io.quarkus.qute.SectionHelperFactory;

/** Qute's include, which ends a template that goes on including itself with a reason, before the stack runs out. */
record BoundedInclude(SectionHelperFactory<?> usual) implements SectionHelperFactory<SectionHelper> {
    /** The attribute of a rendering that holds its {@link Depth}. */
    static final String DEPTH = "sluice.include-depth";

    private static final int MAX_DEPTH = 100;

    static final class Depth {
        private int open;

        /** Qute goes on with the other tags after a failure, and two includes a level would take for ever. */
        private boolean exceeded;
    }

    @Override
    public ParametersInfo getParameters() {
        return usual.getParameters();
    }

    @Override
    public boolean treatUnknownSectionsAsBlocks() {
        return usual.treatUnknownSectionsAsBlocks();
    }

    @Override
    public MissingEndTagStrategy missingEndTagStrategy() {
        return usual.missingEndTagStrategy();
    }

    @Override
    public Scope initializeBlock(Scope outer, BlockInfo block) {
        return usual.initializeBlock(outer, block);
    }

    @Override
    public SectionHelper initialize(SectionInitContext tag) {
        SectionHelper include = usual.initialize(tag);
        String place = Markup.place(tag.getOrigin());
        return section -> {
            var depth = (Depth) section.resolutionContext().getAttribute(DEPTH);
            depth.exceeded |= depth.open >= MAX_DEPTH;
            if (depth.exceeded) {
                throw new PageException(
                        Kind.BROKEN,
                        place + ": includes nest over " + MAX_DEPTH
                                + " deep; a template that includes itself needs a condition that ends it");
            }
            depth.open++;
            try {
                return include.resolve(section);
            } finally {
                depth.open--;
            }
        };
    }
}
