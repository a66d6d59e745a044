/**
 * The places that files come from and go to. A {@link dev.sluice.remote.Remote} offers some capabilities, and says how
 * each call went as a value. Each type has a subpackage, which starts at its {@code RemoteType}.
 */
@NullMarked
package dev.sluice.remote;

import org.jspecify.annotations.NullMarked;
