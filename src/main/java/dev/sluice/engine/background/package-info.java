/** What long-running work is built from: its loop, its clock, its backoff and its time slices. */
@NullMarked
package dev.sluice.engine.background;

import org.jspecify.annotations.NullMarked;
