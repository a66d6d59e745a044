/**
 * Routines: work that is stepped once a tick, with no thread or fiber behind it. The sink is a server made of them.
 */
@NullMarked
package dev.sluice.concurrent.routine;

import org.jspecify.annotations.NullMarked;
