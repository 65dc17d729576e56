/** Submits, polls and cancels through Slurm's command-line programs. */
@NullMarked
package org.hpcsite.engine.slurm;

import org.jspecify.annotations.NullMarked;
