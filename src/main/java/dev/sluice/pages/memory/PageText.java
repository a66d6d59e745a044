package dev.sluice.pages.memory;

import dev.sluice.pages.PageException;
import dev.sluice.pages.PageException.Kind;
import dev.sluice.pages.PageLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Text that grows within a page's memory and {@link PageLimits#PAGE_BYTES}. It is kept in pieces, since one buffer would
 * need up to three times the text's size while it grew.
 */
public final class PageText {
    private static final int PIECE = 8 << 10;

    private final PageMemory memory;
    private final String subject;
    private final List<String> pieces = new ArrayList<>();
    private final StringBuilder tail = new StringBuilder();
    private long length;
    private long taken;
    private long reserved;
    private boolean wide;

    /** An empty text. The subject is what a failure calls it, such as "the markup". */
    public PageText(PageMemory memory, String subject) {
        this.memory = memory;
        this.subject = subject;
    }

    /**
     * Adds to the end.
     *
     * @throws PageException if there is no room
     */
    public void append(String text) {
        length += text.length();
        if (length > PageLimits.PAGE_BYTES) {
            throw new PageException(Kind.TOO_LARGE, subject + " is over " + PageLimits.PAGE_BYTES + " characters");
        }
        if (text.length() >= PIECE) {
            flush();
            keep(text);
        } else if (tail.append(text).length() >= PIECE) {
            flush();
        }
    }

    /** Reserves the last few characters too. Call it before the text is put aside. */
    public void flush() {
        if (!tail.isEmpty()) {
            keep(tail.toString());
            tail.setLength(0);
        }
        tail.trimToSize();
    }

    /** Empties the text into a consumer, which reserves for itself what it keeps. */
    public void moveTo(Consumer<String> consumer) {
        flush();
        memory.release(reserved);
        reserved = 0;
        pieces.forEach(consumer);
        pieces.clear();
        taken = length;
        wide = false;
    }

    /** Empties the text into one string, for which {@link PageMemory#sizeOf} bytes stay reserved. */
    public String join() {
        flush();
        if (pieces.size() == 1) {
            reserved = 0;
            taken = length;
            wide = false;
            return pieces.removeFirst();
        }
        memory.reserve((wide ? Character.BYTES : 1) * (length - taken));
        String whole = String.join("", pieces);
        moveTo(_ -> {});
        return whole;
    }

    private void keep(String piece) {
        long size = PageMemory.sizeOf(piece);
        memory.reserve(size);
        reserved += size;
        wide |= size > piece.length();
        pieces.add(piece);
    }
}
