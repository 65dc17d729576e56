/** Boxes of cells, and how they are shared among ranks and threads. */
@NullMarked
package org.hpcsite.percola.grid;

import org.jspecify.annotations.NullMarked;
