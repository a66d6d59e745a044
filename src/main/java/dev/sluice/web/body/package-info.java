/** Reads the bodies of requests: streamed, bounded, checked against their digests, and as strict JSON. */
@NullMarked
package dev.sluice.web.body;

import org.jspecify.annotations.NullMarked;
