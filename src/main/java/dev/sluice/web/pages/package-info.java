/** Serves the pages folder at {@code /pages} and {@code /components}, and lets any route answer with a component. */
@NullMarked
package dev.sluice.web.pages;

import org.jspecify.annotations.NullMarked;
