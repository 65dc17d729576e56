package org.hpcsite.percola.multigrid;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.hpcsite.percola.comm.Communicator;
import org.hpcsite.percola.comm.Post;
import org.hpcsite.percola.grid.Box;
import org.hpcsite.percola.grid.Grid;
import org.hpcsite.percola.grid.IntList;
import org.hpcsite.percola.grid.OwnerMap;
import org.hpcsite.percola.grid.Team;

/**
 * Builds the next level from this one's pieces. A piece is summed by the rank that has its rows,
 * and then moves if the next level's owner map gives its cell to another. Collective.
 */
final class Coarsening {
  final Pieces pieces;
  final Links links;
  final Topology coarse;

  /** For each piece, its slot in the coarse fields. */
  final int[] target;

  /** For each piece, where the sum for its first link goes. */
  final int[] edgeAt;

  /** The coarse level's edges, and then those of the pieces that leave. */
  final int edgeSlots;

  /** Takes pieces from where they were summed to their rows on other ranks. */
  final Exchange rowMove;

  /** Does the same for their edges. */
  final Exchange edgeMove;

  /** A piece that another rank summed. */
  private record Arrival(long id, int label, int peer, IntList links) {}

  private final Communicator comm;
  private final Grid grid;
  private final OwnerMap owners;
  private final Box box;
  private final Labels labels;
  private final IntList leavers = new IntList(0);
  private final IntList destinations = new IntList(0);
  private final Map<Integer, Arrival> arrivals = new LinkedHashMap<>();
  private final int[] colourStart = new int[Grid.COLOURS + 1];

  Coarsening(Topology fine, Communicator comm, Team team) {
    this.comm = comm;
    grid = fine.grid().coarser();
    owners = fine.owners().coarser();
    box = owners.boxOf(comm.rank());
    pieces = new Pieces(fine, team);
    labels = new Labels(grid, pieces);
    labels.labelGhosts(fine.ghosts().all(), comm);
    links = new Links(pieces, fine.edges(), team);
    receive(sendLeavers());

    int rows = pieces.count() - leavers.size() + arrivals.size();
    int[] labelOfRow = new int[rows];
    int[] block = new int[rows];
    orderRows(labelOfRow, block);
    int[] slotOf = new int[labels.count()];
    Arrays.fill(slotOf, -1);
    int[] start = new int[rows + 1];
    target = new int[pieces.count()];
    edgeAt = new int[pieces.count()];
    for (int row = 0; row < rows; row++) {
      int label = labelOfRow[row];
      slotOf[label] = row;
      if (label < pieces.count()) {
        target[label] = row;
        edgeAt[label] = start[row];
        start[row + 1] = start[row] + links.countOf(label);
      } else {
        start[row + 1] = start[row] + arrival(label).links.size();
      }
    }
    Ghosts ghosts = new Ghosts(grid, owners, rows + 1 + leavers.size(), comm);
    int[] column = columns(labelOfRow, start, slotOf, ghosts);
    ghosts.request(id -> slotOf[labels.labelOf(id)]);
    Topology.Edges edges = new Topology.Edges(start, column, null);
    coarse = new Topology(grid, owners, box, colourStart, block, edges, ghosts);

    Post rowsOut = new Post(comm);
    Post edgesOut = new Post(comm);
    int nextEdge = start[rows];
    for (int i = 0; i < leavers.size(); i++) {
      int piece = leavers.get(i);
      target[piece] = rows + 1 + i;
      edgeAt[piece] = nextEdge;
      rowsOut.add(destinations.get(i), target[piece]);
      for (int e = 0; e < links.countOf(piece); e++) {
        edgesOut.add(destinations.get(i), nextEdge++);
      }
    }
    edgeSlots = nextEdge;
    Post rowsIn = new Post(comm);
    Post edgesIn = new Post(comm);
    for (Arrival arrival : arrivals.values()) {
      int row = slotOf[arrival.label];
      rowsIn.add(arrival.peer, row);
      for (int e = start[row]; e < start[row + 1]; e++) {
        edgesIn.add(arrival.peer, e);
      }
    }
    rowMove = Exchange.of(rowsOut.contents(), rowsIn.contents());
    edgeMove = Exchange.of(edgesOut.contents(), edgesIn.contents());
  }

  private Arrival arrival(int label) {
    return Objects.requireNonNull(arrivals.get(label));
  }

  // A piece travels as its id, the number of its links, and their ids.
  private long[][] sendLeavers() {
    Post post = new Post(comm);
    Box blocks = pieces.blocks;
    for (int z = blocks.z0(), block = 0; z < blocks.z1(); z++) {
      for (int y = blocks.y0(); y < blocks.y1(); y++) {
        if (box.contains(blocks.x0(), y, z) && box.contains(blocks.x1() - 1, y, z)) {
          block += blocks.length(0);
          continue;
        }
        for (int x = blocks.x0(); x < blocks.x1(); x++, block++) {
          if (!box.contains(x, y, z)) {
            send(block, owners.ownerOf(x, y, z), post);
          }
        }
      }
    }
    return post.deliver();
  }

  private void send(int block, int peer, Post post) {
    for (int piece = pieces.blockStart[block]; piece < pieces.blockStart[block + 1]; piece++) {
      leavers.add(piece);
      destinations.add(peer);
      post.add(peer, labels.idOf(piece));
      post.add(peer, links.countOf(piece));
      for (int e = links.start[piece]; e < links.start[piece + 1]; e++) {
        post.add(peer, labels.idOf(links.label[e]));
      }
    }
  }

  private void receive(long[][] mail) {
    for (int peer = 0; peer < mail.length; peer++) {
      long[] words = mail[peer];
      int at = 0;
      while (at < words.length) {
        long id = words[at++];
        Arrival arrival = new Arrival(id, labels.labelOf(id), peer, new IntList(0));
        for (long left = words[at++]; left > 0; left--) {
          arrival.links.add(labels.labelOf(words[at++]));
        }
        arrivals.put(arrival.label, arrival);
      }
    }
  }

  // Walks the new box in the order of the ids, and deals its rows out by colour.
  private void orderRows(int[] labelOfRow, int[] blockOfRow) {
    long[] arrived = new long[arrivals.size()];
    int count = 0;
    for (Arrival arrival : arrivals.values()) {
      arrived[count++] = arrival.id;
    }
    Arrays.sort(arrived);
    IntList[] dealt = new IntList[Grid.COLOURS];
    for (int colour = 0; colour < Grid.COLOURS; colour++) {
      dealt[colour] = new IntList(colour % 3 == 0 ? labelOfRow.length + 64 : 0);
    }
    int next = 0;
    for (int z = box.z0(); z < box.z1(); z++) {
      for (int y = box.y0(); y < box.y1(); y++) {
        next = dealLine(y, z, arrived, next, dealt);
      }
    }
    int row = 0;
    for (int colour = 0; colour < Grid.COLOURS; colour++) {
      for (int i = 0; i < dealt[colour].size(); i += 2, row++) {
        labelOfRow[row] = dealt[colour].get(i);
        blockOfRow[row] = dealt[colour].get(i + 1);
      }
      colourStart[colour + 1] = row;
    }
  }

  private int dealLine(int y, int z, long[] arrived, int firstArrival, IntList[] dealt) {
    int next = firstArrival;
    int firstBlock = box.halved().offset(box.x0() / 2, y / 2, z / 2);
    int shade = grid.shade(1, y) ^ grid.shade(2, z);
    for (int x = box.x0(); x < box.x1(); x++) {
      IntList ofColour = dealt[shade ^ grid.shade(0, x)];
      int block = firstBlock + (x - box.x0()) / 2;
      if (pieces.blocks.contains(x, y, z)) {
        int cell = pieces.blocks.offset(x, y, z);
        for (int piece = pieces.blockStart[cell]; piece < pieces.blockStart[cell + 1]; piece++) {
          ofColour.add(piece);
          ofColour.add(block);
        }
      }
      while (next < arrived.length && RowIds.cell(arrived[next]) == grid.index(x, y, z)) {
        ofColour.add(labels.labelOf(arrived[next++]));
        ofColour.add(block);
      }
    }
    return next;
  }

  private int[] columns(int[] labelOfRow, int[] start, int[] slotOf, Ghosts ghosts) {
    int[] column = new int[start[labelOfRow.length]];
    for (int row = 0; row < labelOfRow.length; row++) {
      int label = labelOfRow[row];
      if (label < pieces.count()) {
        System.arraycopy(links.label, links.start[label], column, start[row], links.countOf(label));
      } else {
        arrival(label).links.copyTo(column, start[row]);
      }
    }
    for (int e = 0; e < column.length; e++) {
      int label = column[e];
      if (label >= 0 && slotOf[label] < 0) {
        slotOf[label] = ghosts.add(labels.idOf(label));
      }
      column[e] = label < 0 ? labelOfRow.length : slotOf[label];
    }
    return column;
  }

  /** Returns the coarse slot of each of the fine level's first rows. */
  int[] parents(int rows) {
    int[] parent = new int[rows];
    for (int row = 0; row < rows; row++) {
      parent[row] = target[pieces.label[row]];
    }
    return parent;
  }
}
