package org.example;

import java.util.Locale;
import org.hpcsite.percola.Geometry;
import org.hpcsite.percola.World;
import org.hpcsite.percola.model.Lattice;
import org.hpcsite.percola.model.Options;
import org.hpcsite.percola.model.Permeability;

/** Prints the permeability of a cubic lattice of spheres, alone or as a launcher's ranks. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    try {
      NativeLibraries.choose();
    } catch (IllegalStateException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
    World.run(
        world -> {
          Permeability result = world.permeability(spheres(), Options.defaults());
          if (world.rank() == 0) {
            System.out.printf(
                Locale.ROOT, "k = %.4f cells^2, ranks %d%n", result.k(), world.size());
          }
        });
  }

  static Geometry spheres() {
    return Geometry.lattice(Lattice.SC, 0.216, 32);
  }
}
