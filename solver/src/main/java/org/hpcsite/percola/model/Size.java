package org.hpcsite.percola.model;

import java.util.Locale;

/** The number of cells along each axis. */
public record Size(int nx, int ny, int nz) {
  private static final int LONGEST = 1 << 20;
  private static final long MOST_CELLS = 1L << 39;

  /** Refuses a side below 1 or above 2^20, and more than 2^39 cells. */
  public Size {
    int longest = Math.max(nx, Math.max(ny, nz));
    if (nx < 1 || ny < 1 || nz < 1 || longest > LONGEST || (long) nx * ny * nz > MOST_CELLS) {
      throw new PercolaException(
          String.format(
              Locale.ROOT,
              "A grid needs sides of 1 to %d cells and at most 8192^3 in all, but is %dx%dx%d.",
              LONGEST,
              nx,
              ny,
              nz));
    }
  }

  /** Returns the side along axis 0, 1 or 2. */
  public int along(int axis) {
    return axis == 0 ? nx : axis == 1 ? ny : nz;
  }

  public long cells() {
    return (long) nx * ny * nz;
  }

  @Override
  public String toString() {
    return nx + "x" + ny + "x" + nz;
  }
}
