/**
 * The command line. It is plain picocli, and starts Quarkus only for the commands that serve. An upload runs the same
 * engine as the service does, on a data folder of its own.
 */
@NullMarked
package dev.sluice.cli;

import org.jspecify.annotations.NullMarked;
