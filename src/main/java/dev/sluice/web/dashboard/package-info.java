/**
 * The service's half of the dashboard: its one page, signing in, and the recent past of the remotes. The other half is
 * in META-INF/resources/assets, and does all else through the public API. Routes below {@code /dashboard} are private
 * to the two, and may change in any release.
 */
@NullMarked
package dev.sluice.web.dashboard;

import org.jspecify.annotations.NullMarked;
