package org.hpcsite.percola.multigrid;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hpcsite.percola.comm.Communicator;
import org.hpcsite.percola.comm.Post;
import org.hpcsite.percola.grid.Box;
import org.hpcsite.percola.grid.Grid;

/**
 * Small numbers for the next level's rows: this rank's pieces, then others as they are heard of.
 */
final class Labels {
  private final Grid grid;
  private final Pieces pieces;
  private final Map<Long, Integer> foreign = new HashMap<>();
  private final List<Long> foreignIds = new ArrayList<>();

  Labels(Grid grid, Pieces pieces) {
    this.grid = grid;
    this.pieces = pieces;
  }

  int count() {
    return pieces.count() + foreignIds.size();
  }

  /** Returns a label's id, and {@link RowIds#NONE} for -1. */
  long idOf(int label) {
    if (label < 0) {
      return RowIds.NONE;
    }
    if (label >= pieces.count()) {
      return foreignIds.get(label - pieces.count());
    }
    Box box = pieces.blocks;
    int block = pieces.blockOf(label);
    int line = block / box.length(0);
    long cell =
        grid.index(
            box.x0() + block % box.length(0),
            box.y0() + line % box.length(1),
            box.z0() + line / box.length(1));
    return RowIds.of(cell, label - pieces.blockStart[block]);
  }

  int labelOf(long id) {
    if (id == RowIds.NONE) {
      return -1;
    }
    long cell = RowIds.cell(id);
    int x = grid.x(cell);
    int y = grid.y(cell);
    int z = grid.z(cell);
    if (pieces.blocks.contains(x, y, z)) {
      return pieces.blockStart[pieces.blocks.offset(x, y, z)] + RowIds.piece(id);
    }
    Integer known = foreign.putIfAbsent(id, count());
    if (known != null) {
      return known;
    }
    foreignIds.add(id);
    return count() - 1;
  }

  /** Asks the owners of the ghosts which pieces they belong to. Collective. */
  void labelGhosts(Exchange ghosts, Communicator comm) {
    Post post = new Post(comm);
    for (int peer = 0; peer < comm.size(); peer++) {
      for (int slot : ghosts.send()[peer]) {
        post.add(peer, idOf(pieces.label[slot]));
      }
    }
    long[][] ids = post.deliver();
    for (int peer = 0; peer < ids.length; peer++) {
      for (int i = 0; i < ids[peer].length; i++) {
        pieces.label[ghosts.receive()[peer][i]] = labelOf(ids[peer][i]);
      }
    }
  }
}
