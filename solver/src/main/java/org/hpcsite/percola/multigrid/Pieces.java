package org.hpcsite.percola.multigrid;

import java.util.Arrays;
import org.hpcsite.percola.grid.Box;
import org.hpcsite.percola.grid.Grid;
import org.hpcsite.percola.grid.Team;

/**
 * Splits each 2x2x2 block of a level into the sets of rows that are connected within it. These
 * pieces are the rows of the next level. Lumping a whole block would join pores across a wall,
 * which takes tight rock five times the iterations.
 *
 * <p>Pieces are numbered by block, and within a block by their first row, so their order does not
 * depend on how the grid is shared.
 */
final class Pieces {
  /** The blocks, which are cells of the next level's grid. */
  final Box blocks;

  /** The first piece of each block, and then the number of pieces. */
  final int[] blockStart;

  /** The piece of each row. The other slots are for the caller to fill, and start as -1. */
  final int[] label;

  final int[] childStart;

  /** The rows of each piece, in ascending order, and 4 more entries that a kernel may read. */
  final int[] child;

  private final Topology level;

  private interface Rows {
    void visit(int from, int to);
  }

  Pieces(Topology level, Team team) {
    this.level = level;
    blocks = level.box().halved();
    label = new int[level.ghosts().slots()];
    Arrays.fill(label, level.rows(), label.length, -1);
    blockStart = new int[(int) blocks.cells() + 1];
    forEachRange(team, this::join);
    forEachRange(team, this::countRoots);
    // Each start is kept one place up, where it counts on to the next start as it is used.
    childStart = new int[startsFromCounts(blockStart) + 1];
    forEachRange(team, this::number);
    child = new int[startsFromCounts(childStart) + 4];
    forEachRange(team, this::listChildren);
  }

  int count() {
    return childStart.length - 1;
  }

  private static int startsFromCounts(int[] counts) {
    int total = 0;
    for (int i = 1; i < counts.length; i++) {
      int count = counts[i];
      counts[i] = total;
      total += count;
    }
    return total;
  }

  // A thread takes whole planes of blocks, and so whole pieces, whose rows it visits in order.
  private void forEachRange(Team team, Rows rows) {
    int plane = blocks.length(0) * blocks.length(1);
    team.split(
        0,
        blocks.length(2),
        level.rows(),
        (from, to) -> {
          for (int z = from; z < to; z++) {
            for (int colour = 0; colour < Grid.COLOURS; colour++) {
              rows.visit(firstRow(colour, z * plane), firstRow(colour, (z + 1) * plane));
            }
          }
        });
  }

  private int firstRow(int colour, int planeStart) {
    int low = level.colourStart()[colour];
    int high = level.colourStart()[colour + 1];
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (level.block()[middle] < planeStart) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  // Until they are numbered, the labels are a forest in which a parent is an earlier row.
  private void join(int from, int to) {
    Topology.Edges edges = level.edges();
    int[] column = edges.column();
    int[] block = level.block();
    // No row of the first colour has an earlier neighbour.
    int firstWithParent = Math.min(to, Math.max(from, level.colourStart()[1]));
    for (int row = from; row < firstWithParent; row++) {
      label[row] = row;
    }
    for (int row = firstWithParent; row < to; row++) {
      int root = row;
      label[row] = row;
      int open = edges.openBits(row);
      for (int first = edges.first(row), end = edges.first(row + 1), e = first; e < end; e++) {
        int other = column[e];
        if (other < row && block[other] == block[row] && (open >> (e - first) & 1) != 0) {
          while (label[other] != other) {
            other = label[other];
          }
          label[Math.max(root, other)] = Math.min(root, other);
          root = Math.min(root, other);
        }
      }
    }
  }

  private void countRoots(int from, int to) {
    int[] block = level.block();
    for (int row = from; row < to; row++) {
      if (label[row] == row) {
        blockStart[block[row] + 1]++;
      }
    }
  }

  private void number(int from, int to) {
    int[] block = level.block();
    for (int row = from; row < to; row++) {
      int parent = label[row];
      int piece = parent == row ? blockStart[block[row] + 1]++ : label[parent];
      label[row] = piece;
      childStart[piece + 1]++;
    }
  }

  private void listChildren(int from, int to) {
    for (int row = from; row < to; row++) {
      child[childStart[label[row] + 1]++] = row;
    }
  }

  /** Returns the offset in {@link #blocks} of a piece's block. */
  int blockOf(int piece) {
    return level.block()[child[childStart[piece]]];
  }
}
