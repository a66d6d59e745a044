package dev.sluice.pages.site.template;

import io.quarkus.qute.CompletedStage;
import io.quarkus.qute.ResultNode;
import io.quarkus.qute.SectionHelper;
import io.quarkus.qute.SectionHelperFactory;
import java.util.concurrent.CompletionStage;

/** {@code {#flush /}}, which has a page send what stands above it as soon as that is ready. */
record FlushTag() implements SectionHelper {
    @Override
    public CompletionStage<ResultNode> resolve(SectionResolutionContext section) {
        return CompletedStage.of(
                Output.flush(Markup.page(section.resolutionContext()).memory()));
    }

    record Factory() implements SectionHelperFactory<FlushTag> {
        @Override
        public FlushTag initialize(SectionInitContext tag) {
            if (!tag.getBlocks().getFirst().isEmpty()) {
                throw tag.error("a flush has no body; end its tag with a slash")
                        .origin(tag.getOrigin())
                        .build();
            }
            return new FlushTag();
        }
    }
}
