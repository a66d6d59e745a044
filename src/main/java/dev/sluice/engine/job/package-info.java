/** Jobs and files as callers see them. These records are also their JSON form, so their names are part of the API. */
@NullMarked
package dev.sluice.engine.job;

import org.jspecify.annotations.NullMarked;
