package org.hpcsite.percola.geometry;

import java.util.concurrent.atomic.AtomicLong;
import org.hpcsite.percola.grid.Box;
import org.hpcsite.percola.grid.Team;

/** One rank's box of a sample, with a rim of one cell: two bytes for every cell, solid or not. */
public final class Block {
  /** In {@link #flags}, after one bit an axis for an open face on the cell's low side. */
  public static final int STORED = 8;

  static final int OPEN = 7;

  /** In {@link #pore}: a cell with no solid in it. */
  static final int WHOLE = 255;

  public final Domain domain;
  public final Box box;

  /** Set for the box. The rim's high sides have the faces that they share with the box. */
  public final byte[] flags;

  /** The part of each cell that is pore, unsigned. */
  final byte[] pore;

  private final int rowStride;
  private final int planeStride;

  Block(Domain domain, Box box) {
    this.domain = domain;
    this.box = box;
    rowStride = box.length(0) + 2;
    planeStride = rowStride * (box.length(1) + 2);
    flags = new byte[Math.toIntExact(cellsWithRim(box))];
    pore = new byte[flags.length];
  }

  public static long cellsWithRim(Box box) {
    return (box.length(0) + 2L) * (box.length(1) + 2L) * (box.length(2) + 2L);
  }

  /** Returns the position in the arrays of a cell of the box or its rim. */
  public int at(int x, int y, int z) {
    return (z - box.z0() + 1) * planeStride + (y - box.y0() + 1) * rowStride + (x - box.x0() + 1);
  }

  public int stride(int axis) {
    return axis == 0 ? 1 : axis == 1 ? rowStride : planeStride;
  }

  /** Work on the box's cells that share y and z, the first of which is at {@code position}. */
  public interface RowVisitor {
    void visit(int position, int y, int z);
  }

  /** Visits the box's rows. Those of one plane go to one thread, in ascending order. */
  public void forEachRow(Team team, RowVisitor visitor) {
    team.split(
        box.z0(),
        box.z1(),
        box.cells(),
        (from, to) -> {
          for (int z = from; z < to; z++) {
            for (int y = box.y0(); y < box.y1(); y++) {
              visitor.visit(at(box.x0(), y, z), y, z);
            }
          }
        });
  }

  /** Work on one cell. */
  public interface CellVisitor {
    void visit(int position, int x, int y, int z);
  }

  /** Visits a cross-section of the box, or the part of the rim that lies against one side. */
  public void forEachInLayer(int axis, int coordinate, CellVisitor visitor) {
    Box layer = box.with(axis, coordinate, coordinate + 1);
    for (int z = layer.z0(); z < layer.z1(); z++) {
      for (int y = layer.y0(); y < layer.y1(); y++) {
        for (int x = layer.x0(); x < layer.x1(); x++) {
          visitor.visit(at(x, y, z), x, y, z);
        }
      }
    }
  }

  /** Visits the stored cells of a cross-section of the flow, if the box has any of it. */
  public void forEachStoredAcrossFlow(int coordinate, CellVisitor visitor) {
    int flow = domain.flow();
    if (coordinate >= box.low(flow) && coordinate < box.high(flow)) {
      forEachInLayer(
          flow,
          coordinate,
          (p, x, y, z) -> {
            if ((flags[p] & STORED) != 0) {
              visitor.visit(p, x, y, z);
            }
          });
    }
  }

  /** Counts over the box: the pore volume in 255ths of a cell, and the cells that are stored. */
  public record Census(long poreVolume, long stored) {
    public static double fraction(long poreVolume, long cells) {
      return (double) poreVolume / WHOLE / (double) cells;
    }
  }

  public Census census(Team team) {
    AtomicLong volume = new AtomicLong();
    AtomicLong stored = new AtomicLong();
    forEachRow(
        team,
        (row, y, z) -> {
          volume.addAndGet(sum(pore, row, WHOLE));
          stored.addAndGet(sum(flags, row, STORED) / STORED);
        });
    return new Census(volume.get(), stored.get());
  }

  private int sum(byte[] values, int row, int mask) {
    int sum = 0;
    for (int p = row, end = row + box.length(0); p < end; p++) {
      sum += values[p] & mask;
    }
    return sum;
  }
}
