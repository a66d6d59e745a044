/**
 * Pages and components that are files in a folder: YAML for a component's calls, and Qute templates for markup.
 *
 * <p>A {@link dev.sluice.pages.site.Site} checks the files as it reads them, and gives each as a plain {@link
 * dev.sluice.pages.Component}. Nothing here knows more of a page than any component does.
 */
@NullMarked
package dev.sluice.pages.site;

import org.jspecify.annotations.NullMarked;
