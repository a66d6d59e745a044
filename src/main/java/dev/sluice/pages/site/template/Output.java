package dev.sluice.pages.site.template;

import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.pages.memory.PageMemory;
import dev.sluice.pages.memory.PageText;
import io.quarkus.qute.ResultNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/**
 * What a template gives, in order: text, the places of what is still to come, and the places of flushes. Qute hands
 * over nothing until a whole template is resolved, so a tag that has to wait resolves at once, to a place here.
 */
final class Output implements Consumer<String> {
    /** A place with the stages behind it, and the text that follows it. */
    private static final int PER_PLACE = 2 << 10;

    private final PageMemory memory;
    private final Deque<Part> parts = new ArrayDeque<>(1);

    private sealed interface Part {}

    private record Text(PageText text) implements Part {}

    private record Later(CompletionStage<ResultNode> result) implements Part {}

    private record Flush() implements Part {}

    Output(PageMemory memory) {
        this.memory = memory;
    }

    /** A result that keeps the place of one that may not be there yet. */
    static ResultNode later(CompletionStage<ResultNode> result, PageMemory memory) {
        return place(new Later(result), memory);
    }

    static ResultNode flush(PageMemory memory) {
        return place(new Flush(), memory);
    }

    @Override
    public void accept(String text) {
        if (!(parts.peekLast() instanceof Text)) {
            parts.add(new Text(Markup.newText(memory)));
        }
        ((Text) parts.getLast()).text.append(text);
    }

    /** A result that empties this into the output around it. Nothing more may be added here. */
    ResultNode asResult() {
        endText();
        return Markup.node(outer -> {
            for (Part part = parts.poll(); part != null; part = parts.poll()) {
                if (part instanceof Text(PageText text)) {
                    text.moveTo(outer);
                } else {
                    ((Output) outer).add(part);
                }
            }
        });
    }

    /** Empties this into a text, and waits at each place until it is filled. */
    void writeTo(PageText html, Runnable flush) throws InterruptedException {
        for (Part part = parts.poll(); part != null; part = parts.poll()) {
            switch (part) {
                case Text(PageText text) -> text.moveTo(html::append);
                case Flush() -> flush.run();
                case Later(CompletionStage<ResultNode> result) -> {
                    var inner = new Output(memory);
                    Fibers.await(result).process(inner);
                    inner.writeTo(html, flush);
                }
            }
            if (!(part instanceof Text)) {
                memory.release(PER_PLACE);
            }
        }
    }

    private static ResultNode place(Part part, PageMemory memory) {
        memory.reserve(PER_PLACE);
        return Markup.node(output -> ((Output) output).add(part));
    }

    private void add(Part place) {
        endText();
        parts.add(place);
    }

    private void endText() {
        if (parts.peekLast() instanceof Text(PageText text)) {
            text.flush();
        }
    }
}
