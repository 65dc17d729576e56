package org.hpcsite.percola.geometry;

import java.util.List;
import java.util.function.IntPredicate;
import org.hpcsite.percola.model.Size;

/** A segmented image, which is read a slice at a time so that no rank holds all of it. */
public interface Voxels {
  /** Takes one slice. */
  interface Sink {
    /**
     * Reads the slice, whose array may be reused afterwards.
     *
     * @param pore 1 for pore and 0 for solid, with x fastest
     */
    void accept(int z, byte[] pore);
  }

  Size size();

  /** Returns a porosity that the image is known to reach. */
  default double leastPorosity() {
    return 0;
  }

  /** Returns the doubts that reading the image gave rise to. */
  default List<String> warnings() {
    return List.of();
  }

  /**
   * Passes each slice that is wanted to the sink, once, in any order, on the calling thread. It is
   * called several times, and by several threads at once when ranks are threads.
   *
   * @throws PercolaException if the image cannot be read
   */
  void read(IntPredicate wanted, Sink sink);
}
