/** Errors as problem details (RFC 9457). */
@NullMarked
package dev.sluice.web.problem;

import org.jspecify.annotations.NullMarked;
