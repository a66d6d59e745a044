/** Where uploaded bodies wait, durably, until they are delivered. */
@NullMarked
package dev.sluice.engine.spool;

import org.jspecify.annotations.NullMarked;
