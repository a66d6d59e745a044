/**
 * Limits on how much runs at once.
 */
@NullMarked
package dev.sluice.concurrent.flow;

import org.jspecify.annotations.NullMarked;
