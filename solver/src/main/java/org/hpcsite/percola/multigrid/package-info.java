/** The preconditioner: levels of connected pieces, and the cycle over them. */
@NullMarked
package org.hpcsite.percola.multigrid;

import org.jspecify.annotations.NullMarked;
