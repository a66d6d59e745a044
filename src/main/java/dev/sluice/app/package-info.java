/** Reads the settings, opens the store and assembles the engine, in the same way for the service and for commands. */
@NullMarked
package dev.sluice.app;

import org.jspecify.annotations.NullMarked;
