/** Jobs and remotes as callers see them: live, in pages, and as they change. */
@NullMarked
package dev.sluice.engine.view;

import org.jspecify.annotations.NullMarked;
