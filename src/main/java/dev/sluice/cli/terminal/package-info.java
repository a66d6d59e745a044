/** A command's surroundings: its output, its signals and its exit code. */
@NullMarked
package dev.sluice.cli.terminal;

import org.jspecify.annotations.NullMarked;
