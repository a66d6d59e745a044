/**
 * Holds this build to the promises about upgrades. {@link dev.sluice.release.ReleaseRecorder} keeps a release's data
 * and interfaces in {@code src/test/resources/releases}, and the tests here run against each release that is kept.
 */
package dev.sluice.release;
