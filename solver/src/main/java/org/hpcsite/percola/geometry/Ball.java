package org.hpcsite.percola.geometry;

import org.hpcsite.percola.grid.Box;

/** One periodic image of a sphere, measured in cells, which draws itself into planes of a block. */
record Ball(double x, double y, double z, double radius) {
  /** How far from the surface a ball changes anything, counted from a cell's corner. */
  static final double MARGIN = CutFace.REACH + 1;

  private interface Row {
    /** Visits the points x0 to x1 of a row, given the offsets of its point 0 from the centre. */
    void visit(int x0, int x1, int origin, double dx, double dy, double dz);
  }

  // The points are the centres of the faces across an axis, or of the cells if the axis is 3.
  private void forEachRow(Block block, Box cells, int axis, double reach, Row row) {
    double ox = (axis == 0 ? 0 : 0.5) - x;
    double oy = (axis == 1 ? 0 : 0.5) - y;
    double oz = (axis == 2 ? 0 : 0.5) - z;
    double outer = radius + reach;
    int k1 = Math.min(cells.z1(), after(outer - oz));
    int j1 = Math.min(cells.y1(), after(outer - oy));
    for (int k = Math.max(cells.z0(), after(-outer - oz)); k < k1; k++) {
      for (int j = Math.max(cells.y0(), after(-outer - oy)); j < j1; j++) {
        double dy = j + oy;
        double dz = k + oz;
        double square = outer * outer - dy * dy - dz * dz;
        if (square > 0) {
          double half = Math.sqrt(square);
          int i0 = Math.max(cells.x0(), after(-half - ox));
          row.visit(i0, Math.min(cells.x1(), after(half - ox)), block.at(0, j, k), ox, dy, dz);
        }
      }
    }
  }

  private static int after(double coordinate) {
    return (int) Math.floor(coordinate) + 1;
  }

  /** Closes the faces that this ball covers. */
  void closeFaces(Block block, Box cells, int axis) {
    byte[] flags = block.flags;
    int keep = ~(1 << axis);
    double core = Math.max(0, radius + CutFace.ALWAYS_CLOSED);
    forEachRow(
        block,
        cells,
        axis,
        CutFace.ALWAYS_OPEN,
        (x0, x1, origin, ox, dy, dz) -> {
          double across = dy * dy + dz * dz;
          for (int i = x0; i < x1; i++) {
            double dx = i + ox;
            double square = dx * dx + across;
            if (square <= core * core || !isOpen(axis, dx, dy, dz, Math.sqrt(square))) {
              flags[origin + i] = (byte) (flags[origin + i] & keep);
            }
          }
        });
  }

  private boolean isOpen(int axis, double dx, double dy, double dz, double distance) {
    double a = axis == 0 ? dy : dx;
    double b = axis == 2 ? dy : dz;
    return CutFace.isOpen(distance - radius, a / distance, b / distance);
  }

  /** Takes this ball's volume from the cells' pore. */
  void fill(Block block, Box cells) {
    byte[] pore = block.pore;
    // A ramp one cell wide across a curved surface overstates the volume by this much radius.
    double surface = Math.max(0, radius - 1 / (12 * radius));
    double core = Math.max(0, surface - 0.5);
    forEachRow(
        block,
        cells,
        3,
        0.5,
        (x0, x1, origin, ox, dy, dz) -> {
          double across = dy * dy + dz * dz;
          for (int i = x0; i < x1; i++) {
            double square = (i + ox) * (i + ox) + across;
            int left = 0;
            if (square >= core * core) {
              int solid = (int) (Block.WHOLE * (surface + 0.5 - Math.sqrt(square)) + 0.5);
              left = Math.max(0, (pore[origin + i] & Block.WHOLE) - Math.max(0, solid));
            }
            pore[origin + i] = (byte) left;
          }
        });
  }

  /** Adds this ball's drag to the diagonals of the open faces near it. */
  void drag(Block block, Box cells, int axis, int[] rowOf, float[] diagonal) {
    byte[] flags = block.flags;
    int wanted = Block.STORED | 1 << axis;
    int lane = block.domain.laneOf(axis);
    forEachRow(
        block,
        cells,
        axis,
        CutFace.REACH,
        (x0, x1, origin, ox, dy, dz) -> {
          for (int i = x0; i < x1; i++) {
            if ((flags[origin + i] & wanted) == wanted) {
              diagonal[4 * rowOf[origin + i] + lane] += (float) excess(axis, i + ox, dy, dz);
            }
          }
        });
  }

  private double excess(int axis, double dx, double dy, double dz) {
    double distance = Math.sqrt(dx * dx + dy * dy + dz * dz);
    double n = axis == 0 ? dx : axis == 1 ? dy : dz;
    double a = axis == 0 ? dy : dx;
    double b = axis == 2 ? dy : dz;
    double unit = 1 / distance;
    return CutFace.excess(distance - radius, n * unit, a * unit, b * unit);
  }
}
