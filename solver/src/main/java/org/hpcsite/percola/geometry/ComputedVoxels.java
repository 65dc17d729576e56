package org.hpcsite.percola.geometry;

import java.util.function.IntPredicate;
import org.hpcsite.percola.model.Size;

/** An image that a function describes. */
public record ComputedVoxels(Size size, Pores pores) implements Voxels {
  /** Tells pore from solid. */
  public interface Pores {
    boolean isPore(int x, int y, int z);
  }

  @Override
  public void read(IntPredicate wanted, Sink sink) {
    byte[] slice = new byte[Math.multiplyExact(size.nx(), size.ny())];
    for (int z = 0; z < size.nz(); z++) {
      if (wanted.test(z)) {
        for (int y = 0, at = 0; y < size.ny(); y++) {
          for (int x = 0; x < size.nx(); x++) {
            slice[at++] = (byte) (pores.isPore(x, y, z) ? 1 : 0);
          }
        }
        sink.accept(z, slice);
      }
    }
  }
}
