/** Components in Java: each shows what one GitHub user last worked on, from two dependent calls. */
@NullMarked
package dev.sluice.lab.github;

import org.jspecify.annotations.NullMarked;
