/**
 * The places that files go to. A {@link dev.sluice.remote.Remote} sends one file and says how that went, as a value;
 * its {@link dev.sluice.remote.Throttle} decides how many requests it may have open. Each type has a subpackage.
 */
@NullMarked
package dev.sluice.remote;

import org.jspecify.annotations.NullMarked;
