/** Throwaway data and loopback servers, to show Sluice at work and to train the AOT cache. */
@NullMarked
package dev.sluice.cli.demo;

import org.jspecify.annotations.NullMarked;
