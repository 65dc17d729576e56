package org.hpcsite.percola.model;

import java.util.List;
import java.util.OptionalDouble;

/**
 * The result for flow along one axis. Permeabilities are in cells². Every value is the same, bit
 * for bit, on every rank and for any number of ranks and threads.
 *
 * <p>A later release may add methods, so do not implement it.
 */
public interface Permeability {
  Axis axis();

  /** Returns the best estimate: from two grids for spheres, and {@link #kGrid} for an image. */
  double k();

  /** Returns the permeability on the requested grid alone. */
  double kGrid();

  /**
   * Returns the tensor's entry for the mean flow along {@code direction}, which is {@link #k} along
   * the axis. A permeameter has no other entries.
   */
  OptionalDouble component(Axis direction);

  /** Returns the relative difference of {@link #kGrid} from {@link #k}, if there were two grids. */
  OptionalDouble errorEstimate();

  /** Returns the iterations on the requested grid. */
  int iterations();

  double porosity();

  /** Returns the porosity that lies on a path through the sample along the axis. */
  double connectedPorosity();

  /** Returns the root mean square of the cells' net outflow, over that of the velocity. */
  double divergence();

  /** Returns 16 hexadecimal digits that depend on every bit of the velocity field. */
  String digest();

  /** Returns the reasons to doubt the result, or why it is zero, a sentence or two each. */
  List<String> warnings();
}
