/** The SQL of what nodes share: leases, their shares of each limit, and the state of remotes. */
@NullMarked
package dev.sluice.store.cluster;

import org.jspecify.annotations.NullMarked;
