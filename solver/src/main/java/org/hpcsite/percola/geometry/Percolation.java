package org.hpcsite.percola.geometry;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.hpcsite.percola.comm.Communicator;
import org.hpcsite.percola.comm.Post;
import org.hpcsite.percola.grid.Grid;
import org.hpcsite.percola.grid.OwnerMap;
import org.hpcsite.percola.grid.Team;

/**
 * Drops the pores that no flow passes through: those that do not join a permeameter's inlet to its
 * outlet, or do not join up with their own periodic image along the flow.
 *
 * <p>Each rank finds the clusters of its block. Clusters that meet at a block's side, a periodic
 * side too, then tell one another the smallest name that they have heard and how many periods away
 * it lies, until nothing changes. A cluster that hears one name at two distances winds round.
 */
public final class Percolation {
  private static final int INLET = 1;
  private static final int OUTLET = 2;
  private static final int THROUGH = INLET | OUTLET;

  private final Block block;
  private final Communicator comm;
  private final Clusters clusters;
  private final byte[] reaches;

  private Percolation(Block block, Communicator comm, Clusters clusters) {
    this.block = block;
    this.comm = comm;
    this.clusters = clusters;
    reaches = new byte[clusters.count()];
  }

  /**
   * Unmarks the block's cells that carry no flow. Collective.
   *
   * @param scratch one int for each cell of the block and its rim
   * @return the pore volume that was dropped from this block, as {@link Block.Census} counts it
   */
  public static long prune(
      Block block, OwnerMap owners, int[] scratch, Communicator comm, Team team) {
    Percolation percolation = new Percolation(block, comm, new Clusters(block, scratch));
    Domain domain = block.domain;
    if (domain.hasEnds()) {
      percolation.touch(0, INLET);
      percolation.touch(domain.outlet(), OUTLET);
    }
    percolation.spread(percolation.findLinks(owners));
    AtomicLong dropped = new AtomicLong();
    block.forEachRow(team, (row, y, z) -> percolation.drop(row, dropped));
    return dropped.get();
  }

  private void touch(int layer, int end) {
    block.forEachStoredAcrossFlow(layer, (p, x, y, z) -> reaches[clusters.of(p)] |= (byte) end);
  }

  // A link is this rank's cluster, the peer's, and the periods from this one to that one, plus 1.
  private static long link(long own, long theirs, long periods) {
    return own << 33 | theirs << 2 | (periods + 1);
  }

  private static long reversed(long link) {
    return link(/* own= */ theirs(link), /* theirs= */ own(link), -periods(link));
  }

  private static int own(long link) {
    return (int) (link >>> 33);
  }

  private static int theirs(long link) {
    return (int) (link >> 2) & Integer.MAX_VALUE;
  }

  private static int periods(long link) {
    return (int) (link & 3) - 1;
  }

  private long[][] findLinks(OwnerMap owners) {
    Grid grid = block.domain.grid();
    Post faces = new Post(comm);
    for (int axis = 0; axis < 3; axis++) {
      int layer = block.box.low(axis);
      int before = grid.wrap(axis, layer - 1);
      int across = axis;
      int wanted = Block.STORED | 1 << axis;
      int periods = axis == block.domain.flow() && layer == 0 ? 1 : 0;
      if (before >= 0) {
        block.forEachInLayer(
            axis,
            layer,
            (p, x, y, z) -> {
              if ((block.flags[p] & wanted) == wanted) {
                int i = across == 0 ? before : x;
                int j = across == 1 ? before : y;
                int k = across == 2 ? before : z;
                int peer = owners.ownerOf(i, j, k);
                faces.add(peer, grid.index(i, j, k));
                faces.add(peer, link(0, clusters.of(p), periods));
              }
            });
      }
    }
    long[][] heard = faces.deliver();
    Post known = new Post(comm);
    Post replies = new Post(comm);
    for (int peer = 0; peer < heard.length; peer++) {
      Set<Long> distinct = new HashSet<>();
      long previous = -1;
      for (int i = 0; i < heard[peer].length; i += 2) {
        long cell = heard[peer][i];
        long own = clusters.of(block.at(grid.x(cell), grid.y(cell), grid.z(cell)));
        long link = own << 33 | heard[peer][i + 1];
        if (link != previous && distinct.add(link)) {
          known.add(peer, link);
          replies.add(peer, reversed(link));
        }
        previous = link;
      }
    }
    long[][] answered = replies.deliver();
    for (int peer = 0; peer < answered.length; peer++) {
      for (long link : answered[peer]) {
        known.add(peer, link);
      }
    }
    return known.contents();
  }

  private void spread(long[][] links) {
    long[] name = new long[reaches.length];
    int[] distance = new int[reaches.length];
    for (int cluster = 0; cluster < name.length; cluster++) {
      name[cluster] = (long) comm.rank() << 32 | cluster;
    }
    boolean changed;
    do {
      Post post = new Post(comm);
      for (int peer = 0; peer < links.length; peer++) {
        for (long link : links[peer]) {
          post.add(peer, theirs(link));
          post.add(peer, name[own(link)]);
          post.add(peer, distance[own(link)] + periods(link));
          post.add(peer, reaches[own(link)]);
        }
      }
      changed = false;
      for (long[] words : post.deliver()) {
        for (int i = 0; i < words.length; i += 4) {
          int cluster = (int) words[i];
          int reached = reaches[cluster] | (int) words[i + 3];
          if (words[i + 1] < name[cluster]) {
            name[cluster] = words[i + 1];
            distance[cluster] = (int) words[i + 2];
            changed = true;
          } else if (words[i + 1] == name[cluster] && words[i + 2] != distance[cluster]) {
            reached = THROUGH;
          }
          changed |= reached != reaches[cluster];
          reaches[cluster] = (byte) reached;
        }
      }
    } while (comm.max(changed ? 1 : 0)[0] != 0);
  }

  private void drop(int row, AtomicLong dropped) {
    byte[] flags = block.flags;
    for (int p = row, end = row + block.box.length(0); p < end; p++) {
      // A cell with an open face before it along x shares the fate of the cell there.
      boolean follows = p > row && (flags[p] & 1) != 0 && (flags[p - 1] & Block.STORED) != 0;
      if ((flags[p] & Block.STORED) != 0 && !follows && reaches[clusters.of(p)] != THROUGH) {
        flags[p] &= ~Block.STORED;
        dropped.addAndGet(block.pore[p] & Block.WHOLE);
      }
    }
  }
}
