/** What Sluice adds to Qute: its tags, its values, and the bounds on a template's output. */
@NullMarked
package dev.sluice.pages.site.template;

import org.jspecify.annotations.NullMarked;
