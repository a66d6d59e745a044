/** The memory that one page holds. */
@NullMarked
package dev.sluice.pages.memory;

import org.jspecify.annotations.NullMarked;
