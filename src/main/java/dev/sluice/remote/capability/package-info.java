/** What a remote may offer, as one small interface each. The engine asks for these, and never for a type. */
@NullMarked
package dev.sluice.remote.capability;

import org.jspecify.annotations.NullMarked;
