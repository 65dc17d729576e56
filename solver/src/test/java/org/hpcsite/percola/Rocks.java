package org.hpcsite.percola;

import java.util.Arrays;
import java.util.Random;

/** Synthetic rock for tests. */
public final class Rocks {
  private Rocks() {}

  /** Returns a level set of random waves some ten voxels long, with about that porosity. */
  public static Geometry.Pores blobs(long seed, double porosity) {
    Random random = new Random(seed);
    double[][] waves = new double[8][];
    Arrays.setAll(waves, i -> random.doubles(4, -0.8, 0.8).toArray());
    // The sum is nearly normal, with a deviation of 2.
    double level = 1.2 * Math.log(porosity / (1 - porosity));
    return (x, y, z) -> {
      double sum = 0;
      for (double[] wave : waves) {
        sum += StrictMath.sin(wave[0] * x + wave[1] * y + wave[2] * z + 4 * wave[3]);
      }
      return sum < level;
    };
  }
}
