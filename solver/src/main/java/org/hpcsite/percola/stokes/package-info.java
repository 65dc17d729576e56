/** Solves the Stokes system and derives the permeability. */
@NullMarked
package org.hpcsite.percola.stokes;

import org.jspecify.annotations.NullMarked;
