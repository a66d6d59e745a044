/** The values that go into the store and come out of it. */
@NullMarked
package dev.sluice.engine.queue.model;

import org.jspecify.annotations.NullMarked;
