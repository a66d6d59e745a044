/** What all pages have in common: their lane at each remote, and the cache of its answers. */
@NullMarked
package dev.sluice.pages.upstream;

import org.jspecify.annotations.NullMarked;
