package org.hpcsite.percola.geometry;

import java.util.List;
import java.util.Optional;
import org.hpcsite.percola.comm.Communicator;
import org.hpcsite.percola.grid.Box;
import org.hpcsite.percola.grid.Density;
import org.hpcsite.percola.grid.Team;
import org.hpcsite.percola.model.Axis;
import org.hpcsite.percola.model.Size;

/** A sample, of which each rank makes only its own block. */
public interface Medium {
  Size size();

  Domain domain(Axis flow);

  /** Returns a porosity that the sample is sure to reach, without reading it. */
  double leastPorosity();

  /** Estimates where the pores are. Collective, and the same on every rank. */
  Density density(Communicator comm);

  /** Finds the open faces of a box, and marks the cells that need storing. */
  Block sample(Domain domain, Box box, Team team);

  /**
   * Writes the viscous matrix's diagonal for the open faces of the stored cells.
   *
   * @param rowOf the row of each stored cell of the block
   * @param diagonal four lanes a row, all zero
   */
  void diagonals(Block block, int[] rowOf, float[] diagonal, Team team);

  /** Returns the same sample on a grid of about half the side, if it can be drawn on any grid. */
  Optional<Medium> halved();

  /** Returns whether a thin wall with a small hole may close off a wide cavity. */
  default boolean mayHavePinholes() {
    return true;
  }

  /** Returns the doubts that the input alone gives rise to. */
  List<String> warnings();
}
