/** How many requests a remote may have open, and how fast: the limit, rate limits, backoff and holds. */
@NullMarked
package dev.sluice.remote.limit;

import org.jspecify.annotations.NullMarked;
