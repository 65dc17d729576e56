package org.hpcsite.percola.multigrid;

import java.util.Arrays;
import org.hpcsite.percola.grid.Team;

/**
 * The labels that each piece has an open edge to. The first six are the first that its rows meet in
 * each direction, or -1; any others follow.
 */
final class Links {
  private static final int BATCH = 512;
  private static final int DIRECTIONS = 6;

  final int[] start;
  final int[] label;

  Links(Pieces pieces, Topology.Edges edges, Team team) {
    int count = pieces.count();
    start = new int[count + 1];
    int[][] batches = new int[(count + BATCH - 1) / BATCH][];
    team.split(
        0,
        batches.length,
        pieces.child.length,
        (from, to) -> {
          Collector collector = new Collector(pieces, edges);
          for (int batch = from; batch < to; batch++) {
            for (int piece = batch * BATCH; piece < Math.min(count, (batch + 1) * BATCH); piece++) {
              start[piece + 1] = collector.add(piece);
            }
            batches[batch] = collector.drain();
          }
        });
    for (int piece = 0; piece < count; piece++) {
      start[piece + 1] += start[piece];
    }
    label = new int[start[count]];
    for (int batch = 0; batch < batches.length; batch++) {
      System.arraycopy(batches[batch], 0, label, start[batch * BATCH], batches[batch].length);
    }
  }

  int countOf(int piece) {
    return start[piece + 1] - start[piece];
  }

  private static final class Collector {
    private final Pieces pieces;
    private final Topology.Edges edges;
    private int[] links = new int[8 * BATCH];
    private int size;

    Collector(Pieces pieces, Topology.Edges edges) {
      this.pieces = pieces;
      this.edges = edges;
    }

    /** Appends a piece's links, and returns how many it has. */
    int add(int piece) {
      int[] column = edges.column();
      int[] labels = pieces.label;
      int own = size;
      for (int direction = 0; direction < DIRECTIONS; direction++) {
        append(-1);
      }
      for (int c = pieces.childStart[piece], last = pieces.childStart[piece + 1]; c < last; c++) {
        int row = pieces.child[c];
        int first = edges.first(row);
        for (int direction = 0, end = edges.first(row + 1) - first; direction < end; direction++) {
          int other = labels[column[first + direction]];
          if (other != piece && (direction >= DIRECTIONS || other != links[own + direction])) {
            meet(own, row, direction, other);
          }
        }
      }
      return size - own;
    }

    private void meet(int own, int row, int direction, int other) {
      if (other < 0 || (edges.openBits(row) >> direction & 1) == 0) {
        return;
      }
      for (int i = own; i < size; i++) {
        if (links[i] == other) {
          return;
        }
      }
      if (direction < DIRECTIONS && links[own + direction] < 0) {
        links[own + direction] = other;
      } else {
        append(other);
      }
    }

    private void append(int link) {
      if (size == links.length) {
        links = Arrays.copyOf(links, 2 * size);
      }
      links[size++] = link;
    }

    int[] drain() {
      int[] batch = Arrays.copyOf(links, size);
      size = 0;
      return batch;
    }
  }
}
