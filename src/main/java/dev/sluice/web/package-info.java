/** The service: the engine behind HTTP. This package starts and stops it, and words its errors. */
@NullMarked
package dev.sluice.web;

import org.jspecify.annotations.NullMarked;
