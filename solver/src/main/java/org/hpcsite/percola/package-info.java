/** Computes the Stokes permeability of a porous sample, in one process or as MPI ranks. */
@NullMarked
package org.hpcsite.percola;

import org.jspecify.annotations.NullMarked;
