/** A WebDAV server as a destination: PUT, and the MKCOLs that it needs first. */
@NullMarked
package dev.sluice.remote.webdav;

import org.jspecify.annotations.NullMarked;
