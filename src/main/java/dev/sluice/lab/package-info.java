/**
 * The toolkit's examples as routes, to be tried from the dashboard or with curl. Start with {@link
 * dev.sluice.lab.styles.CallbackStyle}, {@link dev.sluice.lab.styles.UniStyle} and {@link dev.sluice.lab.styles.SequentialStyle}, which do
 * the same work in three ways.
 */
@NullMarked
package dev.sluice.lab;

import org.jspecify.annotations.NullMarked;
