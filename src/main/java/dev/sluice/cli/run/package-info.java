/** Running a job for a command, in this process or through a service, and its state between runs. */
@NullMarked
package dev.sluice.cli.run;

import org.jspecify.annotations.NullMarked;
