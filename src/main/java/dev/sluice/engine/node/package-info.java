/** This process's lease, its share of each limit, and the workers that run under that lease. */
@NullMarked
package dev.sluice.engine.node;

import org.jspecify.annotations.NullMarked;
