/**
 * Many sockets without a thread each: a selector on one of Netty's back ends, and actors that take its events off the
 * loop.
 */
@NullMarked
package dev.sluice.concurrent.io;

import org.jspecify.annotations.NullMarked;
