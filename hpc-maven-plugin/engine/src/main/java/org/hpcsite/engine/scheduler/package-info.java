/** The seam between jobs and whatever runs them, and the scheduler that runs them here. */
@NullMarked
package org.hpcsite.engine.scheduler;

import org.jspecify.annotations.NullMarked;
