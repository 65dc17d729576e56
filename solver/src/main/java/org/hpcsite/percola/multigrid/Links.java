package org.hpcsite.percola.multigrid;

import org.hpcsite.percola.grid.IntList;
import org.hpcsite.percola.grid.Team;

/**
 * The labels that each piece has an open edge to. The first six are the first that its rows meet in
 * each direction, or -1; any others follow.
 */
final class Links {
  private static final int BATCH = 512;

  final int[] start;
  final int[] label;

  Links(Pieces pieces, Topology.Edges edges, Team team) {
    int count = pieces.count();
    start = new int[count + 1];
    IntList[] batches = new IntList[(count + BATCH - 1) / BATCH];
    team.split(
        0,
        batches.length,
        pieces.child.length,
        (from, to) -> {
          for (int batch = from; batch < to; batch++) {
            batches[batch] = new IntList(7 * BATCH);
            for (int piece = batch * BATCH; piece < Math.min(count, (batch + 1) * BATCH); piece++) {
              start[piece + 1] = collect(pieces, edges, piece, batches[batch]);
            }
          }
        });
    for (int piece = 0; piece < count; piece++) {
      start[piece + 1] += start[piece];
    }
    label = new int[start[count]];
    for (int batch = 0; batch < batches.length; batch++) {
      batches[batch].copyTo(label, start[batch * BATCH]);
    }
  }

  private static int collect(Pieces pieces, Topology.Edges edges, int piece, IntList links) {
    int[] column = edges.column();
    int[] labels = pieces.label;
    int firstLink = links.size();
    for (int direction = 0; direction < 6; direction++) {
      links.add(-1);
    }
    for (int c = pieces.childStart[piece]; c < pieces.childStart[piece + 1]; c++) {
      int row = pieces.child[c];
      int open = edges.openBits(row);
      for (int first = edges.first(row), end = edges.first(row + 1), e = first; e < end; e++) {
        int other = labels[column[e]];
        int direction = e - first;
        if (other != piece && other >= 0 && (open >> direction & 1) != 0) {
          int usual = direction < 6 ? links.get(firstLink + direction) : piece;
          if (usual != other && !links.holds(firstLink, other)) {
            if (usual < 0) {
              links.set(firstLink + direction, other);
            } else {
              links.add(other);
            }
          }
        }
      }
    }
    return links.size() - firstLink;
  }

  int countOf(int piece) {
    return start[piece + 1] - start[piece];
  }
}
