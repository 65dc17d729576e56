package org.hpcsite.percola.stokes;

import java.util.concurrent.atomic.AtomicLong;
import org.hpcsite.percola.comm.Communicator;
import org.hpcsite.percola.geometry.Domain;
import org.hpcsite.percola.grid.Box;
import org.hpcsite.percola.grid.Team;
import org.hpcsite.percola.multigrid.Cells;

/** One rank's part of a solution, in the host's memory. */
public final class FlowField {
  private final Cells cells;
  private final float[] values;

  FlowField(Cells cells, float[] values) {
    this.cells = cells;
    this.values = values;
  }

  public Domain domain() {
    return cells.block().domain;
  }

  /** Returns this rank's cells of the domain's grid. */
  public Box box() {
    return cells.block().box;
  }

  /**
   * Returns one plane of the box, with x fastest and four numbers a cell: the velocities through
   * its low faces along x, y and z, then its pressure. The flow is driven by a unit body force, so
   * this is the pressure less a uniform fall of 1 a cell along the flow. A cell that carries no
   * flow has zero velocities, and NaN for its pressure.
   */
  public float[] plane(int z) {
    Box box = box();
    int[] rows = new int[box.length(0)];
    float[] plane = new float[4 * rows.length * box.length(1)];
    int at = 0;
    for (int y = box.y0(); y < box.y1(); y++) {
      cells.rowsOfLine(y, z, rows, 0);
      for (int row : rows) {
        boolean stored = row < cells.rows();
        for (int axis = 0; axis < 3; axis++) {
          plane[at++] = stored ? values[4 * row + domain().laneOf(axis)] : 0;
        }
        plane[at++] = stored ? values[4 * row + 3] : Float.NaN;
      }
    }
    return plane;
  }

  /** Returns the sum over all faces that carry flow of a hash of index and bits. Collective. */
  long digest(Communicator comm, Team team) {
    AtomicLong sum = new AtomicLong();
    cells.block().forEachRow(team, (position, y, z) -> sum.addAndGet(digestOfLine(y, z)));
    return comm.sum(sum.get())[0];
  }

  private long digestOfLine(int y, int z) {
    int[] rows = new int[box().length(0)];
    cells.rowsOfLine(y, z, rows, 0);
    long firstCell = domain().grid().index(box().x0(), y, z);
    int none = cells.rows();
    long sum = 0;
    for (int i = 0; i < rows.length; i++) {
      if (rows[i] != none) {
        long place = mix(firstCell + i);
        int at = 4 * rows[i];
        sum += hash(place, values[at]) + hash(place + (1L << 32), values[at + 1]);
        sum += hash(place + (2L << 32), values[at + 2]);
      }
    }
    return sum;
  }

  private static long hash(long place, float velocity) {
    return velocity == 0 ? 0 : mix(place ^ Float.floatToRawIntBits(velocity));
  }

  // SplitMix64's finaliser, which is one to one.
  private static long mix(long value) {
    long bits = (value ^ value >>> 30) * 0xbf58476d1ce4e5b9L;
    bits = (bits ^ bits >>> 27) * 0x94d049bb133111ebL;
    return bits ^ bits >>> 31;
  }
}
