/** One class for each command, and {@link dev.sluice.cli.command.SluiceCommand}, which joins them. The demo's data and servers are here too. */
@NullMarked
package dev.sluice.cli.command;

import org.jspecify.annotations.NullMarked;
