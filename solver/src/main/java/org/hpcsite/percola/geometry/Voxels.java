package org.hpcsite.percola.geometry;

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

  /**
   * Passes each slice that is wanted to the sink, once, in any order, on the calling thread. It is
   * called several times, and by several threads at once when ranks are threads.
   *
   * @throws PercolaException if the image cannot be read
   */
  void read(IntPredicate wanted, Sink sink);
}
