/** The answers of upstream calls, read in place so that they take no more memory than their text. */
@NullMarked
package dev.sluice.pages.json;

import org.jspecify.annotations.NullMarked;
