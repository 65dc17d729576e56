package org.hpcsite.percola.model;

/** The shape that an image's solid voxels stand for. */
public enum Walls {
  /** Cubes with sharp edges: the usual choice for rock. */
  CUBES,
  /** Samples of smooth bodies, which drag less at the staircase's edges. */
  SMOOTH
}
