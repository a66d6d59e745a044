/**
 * Pages made of components that wait for their upstream calls side by side.
 *
 * <p>A {@link dev.sluice.pages.Component} is sequential code. A {@link dev.sluice.pages.Composer} runs all components of
 * one page as fibers of one reactor, so a page takes as long as its longest chain of calls, and since the fibers take
 * turns, nothing that belongs to a page needs a lock.
 */
@NullMarked
package dev.sluice.pages;

import org.jspecify.annotations.NullMarked;
