/** The commands' client of a running service. */
@NullMarked
package dev.sluice.cli.client;

import org.jspecify.annotations.NullMarked;
