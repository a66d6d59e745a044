/** Who may call the service. */
@NullMarked
package dev.sluice.web.access;

import org.jspecify.annotations.NullMarked;
