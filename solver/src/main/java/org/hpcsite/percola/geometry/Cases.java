package org.hpcsite.percola.geometry;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.hpcsite.percola.model.Lattice;
import org.hpcsite.percola.model.PercolaException;
import org.hpcsite.percola.model.Size;
import org.hpcsite.percola.model.Sphere;

/** The packings that need no file. */
public final class Cases {
  private static final int TILE = 48;

  private Cases() {}

  /** Returns 2x2x2 simple-cubic spheres of radius 5.76 cells, on 32^3 cells. */
  public static Packing smoke() {
    List<Sphere> spheres = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      spheres.add(
          new Sphere(0.25 + 0.5 * (i & 1), 0.25 + 0.5 * (i >> 1 & 1), 0.25 + 0.5 * (i >> 2), 0.18));
    }
    return Packing.of(spheres, 32);
  }

  /** Returns one sphere in 48^3 cells for each rank, so that k is the same at any rank count. */
  public static Packing tile(int ranks) {
    int[] copies = {1, 1, 1};
    int rest = ranks;
    for (int factor = 2; rest > 1; factor++) {
      for (; rest % factor == 0; rest /= factor) {
        Arrays.sort(copies);
        copies[0] *= factor;
      }
    }
    Arrays.sort(copies);
    return Packing.of(List.of(new Sphere(0.5, 0.5, 0.5, 0.36)), TILE)
        .tiled(new Size(copies[0], copies[1], copies[2]));
  }

  /** Returns one cubic cell of a lattice, with a sphere at its centre. */
  public static Packing lattice(Lattice lattice, double solidFraction, int grid) {
    double[][] centres =
        switch (lattice) {
          case SC -> new double[][] {{0.5, 0.5, 0.5}};
          case BCC -> new double[][] {{0.5, 0.5, 0.5}, {0, 0, 0}};
          case FCC -> new double[][] {{0.5, 0.5, 0.5}, {0, 0, 0.5}, {0, 0.5, 0}, {0.5, 0, 0}};
        };
    // Where the spheres touch, rounded up as the tables print it.
    double densest =
        switch (lattice) {
          case SC -> 0.5236;
          case BCC -> 0.6802;
          case FCC -> 0.7405;
        };
    if (!(solidFraction > 0 && solidFraction <= densest)) {
      throw new PercolaException(
          String.format(
              Locale.ROOT,
              "The solid fraction of the %s lattice must be above 0 and at most %s, where the"
                  + " spheres touch, but is %s. Give overlapping spheres as a list.",
              lattice.name().toLowerCase(Locale.ROOT),
              densest,
              solidFraction));
    }
    double radius = StrictMath.cbrt(3 * solidFraction / (4 * Math.PI * centres.length));
    List<Sphere> spheres = new ArrayList<>();
    for (double[] centre : centres) {
      spheres.add(new Sphere(centre[0], centre[1], centre[2], radius));
    }
    return Packing.of(spheres, grid);
  }
}
