package org.hpcsite.percola.multigrid;

import org.hpcsite.percola.grid.Box;
import org.hpcsite.percola.grid.Grid;
import org.hpcsite.percola.grid.OwnerMap;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of one level a rank has, and which are neighbours.
 *
 * <p>A field's slots are the rows, sorted by colour and then by {@link RowIds}; one slot that
 * always holds zero; the pieces that were summed here for other ranks; and the ghosts.
 *
 * @param colourStart the first row of each colour, and then the number of rows
 * @param block for each row, its 2x2x2 block's offset in {@code box.halved()}
 */
@SuppressWarnings("ArrayRecordComponent")
record Topology(
    Grid grid,
    OwnerMap owners,
    Box box,
    int[] colourStart,
    int[] block,
    Edges edges,
    Ghosts ghosts) {

  /**
   * The neighbours of each row.
   *
   * @param start each row's first edge, or null for six edges a row
   * @param column the slot at the far end of each edge
   * @param open for six edges a row, a bit for each that crosses an open face
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Edges(int @Nullable [] start, int[] column, byte @Nullable [] open) {
    int first(int row) {
      return start == null ? 6 * row : start[row];
    }

    /** Returns bits for a row's edges that repeat every 32 edges, set for those that are open. */
    int openBits(int row) {
      return open == null ? -1 : open[row];
    }
  }

  int rows() {
    return colourStart[Grid.COLOURS];
  }
}
