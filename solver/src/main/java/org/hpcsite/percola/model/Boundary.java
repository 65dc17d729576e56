package org.hpcsite.percola.model;

/** What surrounds an image. */
public enum Boundary {
  /** Copies of the image, in all directions. */
  PERIODIC,
  /** A pressure drop between the two faces that the flow crosses, and sealed sides. */
  PERMEAMETER
}
