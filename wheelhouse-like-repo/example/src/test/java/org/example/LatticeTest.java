package org.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.hpcsite.percola.Percola;
import org.junit.jupiter.api.Test;

class LatticeTest {
  @Test
  void agreesWithThePublishedDrag() {
    // Zick and Homsy (1982): at a solid fraction of 0.216, a sphere has 7.442 times Stokes's drag.
    double side = 32;
    double radius = side * Math.cbrt(0.216 * 3 / (4 * Math.PI));
    double published = Math.pow(side, 3) / (6 * Math.PI * radius * 7.442);

    NativeLibraries.choose();

    assertEquals(published, Percola.permeability(Main.spheres()).k(), 0.01 * published);
  }
}
