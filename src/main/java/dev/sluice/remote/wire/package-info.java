/** The HTTP client that the http, webdav and s3 remotes share: one slot for each request, no more connections than slots, bodies streamed from disk, and every way of going wrong sorted into a failure. */
@NullMarked
package dev.sluice.remote.wire;

import org.jspecify.annotations.NullMarked;
