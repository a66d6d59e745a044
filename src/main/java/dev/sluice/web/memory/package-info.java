/** The one memory budget that all requests share. */
@NullMarked
package dev.sluice.web.memory;

import org.jspecify.annotations.NullMarked;
