/**
 * Claims files, sends them and records how that went. Each remote's dispatcher has a prefetcher for each busy lane,
 * which keeps a small window of transfers. Everything sleeps until the store tells of a change.
 */
@NullMarked
package dev.sluice.engine.dispatch;

import org.jspecify.annotations.NullMarked;
