/**
 * The service: the engine behind HTTP. This package starts and stops it, and holds what all routes share: who gets in,
 * how JSON is read, how errors are worded, and health and metrics.
 */
@NullMarked
package dev.sluice.web;

import org.jspecify.annotations.NullMarked;
