package dev.sluice.pages;

import java.util.List;

/**
 * A finished page.
 *
 * @param gaps the failures that it went on without, the first for each name
 * @param stale the failures for which a stale answer stood in, the first for each remote, under the remote's name
 * @param personal whether it made a call that depends on the visitor's headers
 */
public record Composed<T>(T value, List<Gap> gaps, List<Gap> stale, boolean personal) {
    public record Gap(String name, PageException failure) {}

    public boolean partial() {
        return !gaps.isEmpty();
    }

    /** The same page in another form. */
    public <U> Composed<U> with(U other) {
        return new Composed<>(other, gaps, stale, personal);
    }
}
