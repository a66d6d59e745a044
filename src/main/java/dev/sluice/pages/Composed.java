package dev.sluice.pages;

import java.util.List;

/**
 * A finished page.
 *
 * @param gaps the failures that it went on without, the first for each name
 */
public record Composed<T>(T value, List<Gap> gaps) {
    public record Gap(String name, PageException failure) {}

    public boolean partial() {
        return !gaps.isEmpty();
    }
}
