/** One chain of slow calls, written with callbacks, with Uni, and as sequential code. */
@NullMarked
package dev.sluice.lab.styles;

import org.jspecify.annotations.NullMarked;
