/** Turns spheres and voxels into open faces and wall drag, a block at a time. */
@NullMarked
package org.hpcsite.percola.geometry;

import org.jspecify.annotations.NullMarked;
