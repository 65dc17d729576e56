package org.hpcsite.percola.grid;

import org.hpcsite.percola.model.Size;

/** Where the pore cells are, roughly: a count for each of at most 2^18 tiles, at any grid size. */
public final class Density {
  private static final long MOST_TILES = 1 << 18;

  private final Size size;
  private final int tile;
  private final Box corners;
  // The count in the box between the origin and each corner of a tile.
  private final long[] below;

  /**
   * Takes the pore cells of each tile.
   *
   * @param counts in the order of {@code tiles(size, tile).offset}
   */
  public Density(Size size, int tile, long[] counts) {
    this.size = size;
    this.tile = tile;
    Box tiles = tiles(size, tile);
    corners = new Box(0, 0, 0, tiles.x1() + 1, tiles.y1() + 1, tiles.z1() + 1);
    below = new long[(int) corners.cells()];
    int row = corners.x1();
    int plane = row * corners.y1();
    for (int z = 0; z < tiles.z1(); z++) {
      for (int y = 0; y < tiles.y1(); y++) {
        int from = tiles.offset(0, y, z);
        int to = corners.offset(1, y + 1, z + 1);
        long run = 0;
        for (int x = 0; x < tiles.x1(); x++, to++) {
          run += counts[from + x];
          below[to] = run + below[to - row] + below[to - plane] - below[to - row - plane];
        }
      }
    }
  }

  /** Returns the same porosity everywhere. */
  public static Density even(Size size, double porosity) {
    int longest = Math.max(size.nx(), Math.max(size.ny(), size.nz()));
    return new Density(size, longest, new long[] {Math.round(porosity * (double) size.cells())});
  }

  /** Returns the side of a tile for this grid: a power of two, and at least 4. */
  public static int tileFor(Size size) {
    int tile = 4;
    while (tiles(size, tile).cells() > MOST_TILES) {
      tile *= 2;
    }
    return tile;
  }

  /** Returns the tiles that cover a grid. Those at its far sides may be cut short. */
  public static Box tiles(Size size, int tile) {
    return new Box(
        0,
        0,
        0,
        (size.nx() - 1) / tile + 1,
        (size.ny() - 1) / tile + 1,
        (size.nz() - 1) / tile + 1);
  }

  /** Returns the memory that the finest table for a grid takes on every rank. */
  public static long bytes(Size size) {
    Box tiles = tiles(size, tileFor(size));
    return Long.BYTES * (tiles.x1() + 1L) * (tiles.y1() + 1L) * (tiles.z1() + 1L);
  }

  /** Returns the pore cells in a box, taking them to be spread evenly within each tile. */
  public double poreCells(Box box) {
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
      double count =
          below(
              position(0, (corner & 1) == 0 ? box.x1() : box.x0()),
              position(1, (corner & 2) == 0 ? box.y1() : box.y0()),
              position(2, (corner & 4) == 0 ? box.z1() : box.z0()));
      sum += Integer.bitCount(corner) % 2 == 0 ? count : -count;
    }
    return Math.max(0, sum);
  }

  private double position(int axis, int coordinate) {
    int length = size.along(axis);
    int clamped = Math.min(coordinate, length);
    int whole = Math.min(clamped, length - 1) / tile;
    return whole + (clamped - whole * tile) / (double) Math.min(tile, length - whole * tile);
  }

  private double below(double x, double y, double z) {
    int i = Math.min((int) x, corners.x1() - 2);
    int j = Math.min((int) y, corners.y1() - 2);
    int k = Math.min((int) z, corners.z1() - 2);
    return between(inPlane(i, j, k, x - i, y - j), inPlane(i, j, k + 1, x - i, y - j), z - k);
  }

  private double inPlane(int i, int j, int k, double alongX, double alongY) {
    int at = corners.offset(i, j, k);
    int next = at + corners.x1();
    return between(
        between((double) below[at], (double) below[at + 1], alongX),
        between((double) below[next], (double) below[next + 1], alongX),
        alongY);
  }

  private static double between(double from, double to, double fraction) {
    return from + (to - from) * fraction;
  }
}
