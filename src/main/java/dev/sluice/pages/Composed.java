package dev.sluice.pages;

import java.util.List;

/**
 * A finished page.
 *
 * @param gaps the failures that it went on without, the first for each name
 */
public record Composed<T>(T value, List<Gap> gaps) {
    /** A part that is missing from a page, and why. */
    public record Gap(String name, PageException failure) {}

    /** Whether a part is missing. */
    public boolean partial() {
        return !gaps.isEmpty();
    }
}
