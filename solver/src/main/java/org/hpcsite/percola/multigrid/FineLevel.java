package org.hpcsite.percola.multigrid;

import org.hpcsite.percola.comm.Communicator;
import org.hpcsite.percola.geometry.Block;
import org.hpcsite.percola.geometry.Domain;
import org.hpcsite.percola.geometry.Medium;
import org.hpcsite.percola.grid.Box;
import org.hpcsite.percola.grid.Grid;
import org.hpcsite.percola.grid.OwnerMap;
import org.hpcsite.percola.grid.Team;

/** Builds the finest level from a block: six neighbours and four diagonals for each stored cell. */
final class FineLevel {
  private static final byte ACROSS_FLOW = 0b111100;

  private final Cells cells;
  private final Block block;
  private final Domain domain;
  private final int[] slotOf;

  /**
   * Numbers the cells.
   *
   * @param scratch one int for each cell of the block and its rim
   */
  FineLevel(Cells cells, int[] scratch, Team team) {
    this.cells = cells;
    block = cells.block();
    domain = block.domain;
    slotOf = scratch;
    block.forEachRow(team, (position, y, z) -> cells.rowsOfLine(y, z, slotOf, position));
  }

  /** Returns the velocities' diagonals, with the marks that weights.h wants in the fourth lane. */
  float[] diagonals(Medium medium, Team team) {
    int rows = cells.rows();
    float[] diagonal = new float[4 * rows];
    medium.diagonals(block, slotOf, diagonal, team);
    for (int row = 0; row < rows; row++) {
      diagonal[4 * row + 3] = 1;
    }
    if (domain.hasEnds()) {
      markLayer(0, 0.5f, diagonal);
      markLayer(domain.outlet(), 0, diagonal);
    }
    return diagonal;
  }

  private void markLayer(int layer, float mark, float[] diagonal) {
    block.forEachStoredAcrossFlow(layer, (p, x, y, z) -> diagonal[4 * slotOf[p] + 3] = mark);
  }

  /** Finds each cell's neighbours. Collective. */
  Topology topology(OwnerMap owners, Communicator comm, Team team) {
    Grid grid = domain.grid();
    int rows = cells.rows();
    Ghosts ghosts = new Ghosts(grid, owners, rows + 1, comm);
    for (int axis = 0; axis < 3; axis++) {
      fillRim(axis, block.box.low(axis) - 1, block.stride(axis), ghosts);
      fillRim(axis, block.box.high(axis), -block.stride(axis), ghosts);
    }
    // A cell that is not stored answers with the zero slot.
    ghosts.request(
        id -> {
          long cell = RowIds.cell(id);
          return slotOf[block.at(grid.x(cell), grid.y(cell), grid.z(cell))];
        });
    int[] column = new int[6 * rows];
    byte[] open = new byte[rows];
    int[] blockOf = new int[rows];
    block.forEachRow(team, (position, y, z) -> linkLine(position, y, z, column, open, blockOf));
    // The outlet's cells have no faces between them. If their velocities' edges did not join them,
    // each could stay a piece of its own on every level.
    block.forEachStoredAcrossFlow(domain.outlet(), (p, x, y, z) -> open[slotOf[p]] |= ACROSS_FLOW);
    Topology.Edges edges = new Topology.Edges(null, column, open);
    return new Topology(grid, owners, block.box, cells.colourStart(), blockOf, edges, ghosts);
  }

  private void fillRim(int axis, int layer, int inward, Ghosts ghosts) {
    Grid grid = domain.grid();
    int wrapped = grid.wrap(axis, layer);
    int zero = cells.rows();
    boolean own = wrapped >= block.box.low(axis) && wrapped < block.box.high(axis);
    int across = (wrapped - layer) * block.stride(axis);
    block.forEachInLayer(
        axis,
        layer,
        (p, x, y, z) -> {
          if (wrapped < 0 || slotOf[p + inward] == zero) {
            slotOf[p] = zero;
          } else if (own) {
            slotOf[p] = slotOf[p + across];
          } else {
            long cell = grid.index(grid.wrap(0, x), grid.wrap(1, y), grid.wrap(2, z));
            slotOf[p] = ghosts.add(RowIds.of(cell, 0));
          }
        });
  }

  private void linkLine(int position, int y, int z, int[] column, byte[] open, int[] blockOf) {
    byte[] flags = block.flags;
    Box box = block.box;
    int firstBlock = box.halved().offset(box.x0() / 2, y / 2, z / 2);
    int a = domain.axisOf(0);
    int b = domain.axisOf(1);
    int c = domain.axisOf(2);
    int alongA = block.stride(a);
    int alongB = block.stride(b);
    int alongC = block.stride(c);
    int zero = cells.rows();
    for (int i = 0, length = box.length(0); i < length; i++) {
      int p = position + i;
      int row = slotOf[p];
      if (row != zero) {
        int e = 6 * row;
        column[e] = slotOf[p - alongA];
        column[e + 1] = slotOf[p + alongA];
        column[e + 2] = slotOf[p - alongB];
        column[e + 3] = slotOf[p + alongB];
        column[e + 4] = slotOf[p - alongC];
        column[e + 5] = slotOf[p + alongC];
        int own = flags[p];
        int before = (own >> a & 1) | (own >> b & 1) << 2 | (own >> c & 1) << 4;
        int after =
            (flags[p + alongA] >> a & 1)
                | (flags[p + alongB] >> b & 1) << 2
                | (flags[p + alongC] >> c & 1) << 4;
        open[row] = (byte) (before | after << 1);
        blockOf[row] = firstBlock + (i >> 1);
      }
    }
  }
}
