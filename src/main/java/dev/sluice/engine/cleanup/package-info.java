/** Retention, and the removal of rows and bodies that nothing needs. */
@NullMarked
package dev.sluice.engine.cleanup;

import org.jspecify.annotations.NullMarked;
