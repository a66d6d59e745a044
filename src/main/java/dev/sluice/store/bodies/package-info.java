/** What keeps the queue fast when many bodies come at once, for one job or for one path. */
@NullMarked
package dev.sluice.store.bodies;

import org.jspecify.annotations.NullMarked;
