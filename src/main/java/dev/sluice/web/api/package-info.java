/**
 * The routes of jobs and remotes under {@code /api/v1}, as META-INF/openapi.yaml describes them. The engine's calls
 * block, so each request runs on a virtual thread.
 */
@NullMarked
package dev.sluice.web.api;

import org.jspecify.annotations.NullMarked;
