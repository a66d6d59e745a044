/** Any server that takes a file by PUT or POST. Webhooks and the calls of pages go to such a remote too. */
@NullMarked
package dev.sluice.remote.http;

import org.jspecify.annotations.NullMarked;
