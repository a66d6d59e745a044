/** Finds the files of a job on a {@code file} remote, in flat memory, without following a link. */
@NullMarked
package dev.sluice.engine.scan;

import org.jspecify.annotations.NullMarked;
