/** Reads the settings from the file, the environment and the flags. */
@NullMarked
package dev.sluice.app.settings;

import org.jspecify.annotations.NullMarked;
