package org.hpcsite.percola.model;

/** A cubic lattice of equal spheres. */
public enum Lattice {
  /** Simple cubic. */
  SC,
  /** Body-centred cubic. */
  BCC,
  /** Face-centred cubic. */
  FCC
}
