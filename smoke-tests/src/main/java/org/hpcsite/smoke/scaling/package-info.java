/** Turns the results of scaling studies into figures of merit, plots and CSV. */
@NullMarked
package org.hpcsite.smoke.scaling;

import org.jspecify.annotations.NullMarked;
