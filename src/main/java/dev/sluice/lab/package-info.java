/**
 * The toolkit's examples as routes, to be tried from the dashboard or with curl. Start with {@link
 * dev.sluice.lab.CallbackStyle}, {@link dev.sluice.lab.UniStyle} and {@link dev.sluice.lab.SequentialStyle}, which do
 * the same work in three ways.
 */
@NullMarked
package dev.sluice.lab;

import org.jspecify.annotations.NullMarked;
