/** How a type of remote is configured. {@link dev.sluice.remote.settings.RemoteType} is where one starts. */
@NullMarked
package dev.sluice.remote.settings;

import org.jspecify.annotations.NullMarked;
