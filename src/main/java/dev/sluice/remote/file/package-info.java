/** A folder on this machine as a destination. */
@NullMarked
package dev.sluice.remote.file;

import org.jspecify.annotations.NullMarked;
