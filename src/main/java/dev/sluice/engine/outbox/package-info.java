/** Sends the requests that a commit has called for: webhooks, and aborts of multipart uploads. */
@NullMarked
package dev.sluice.engine.outbox;

import org.jspecify.annotations.NullMarked;
