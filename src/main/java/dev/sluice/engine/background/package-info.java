/** What every background task is built from: its loop, its clock and its backoff. */
@NullMarked
package dev.sluice.engine.background;

import org.jspecify.annotations.NullMarked;
