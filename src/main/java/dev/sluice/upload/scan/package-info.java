/** Finds the files of a job on a {@code file} remote, in flat memory, without following a link. */
@NullMarked
package dev.sluice.upload.scan;

import org.jspecify.annotations.NullMarked;
