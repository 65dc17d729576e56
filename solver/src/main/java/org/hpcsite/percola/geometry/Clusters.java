package org.hpcsite.percola.geometry;

import org.hpcsite.percola.grid.IntList;
import org.hpcsite.percola.grid.Team;

/** The sets of a block's stored cells that open faces join within the block. */
final class Clusters {
  private final Block block;
  private final int[] runOf;
  // A forest over the runs of cells along x, whose parents are smaller; in the end, their clusters.
  private final IntList runs = new IntList(1024);
  private int count;

  Clusters(Block block, int[] scratch) {
    this.block = block;
    runOf = scratch;
    block.forEachRow(new Team(1), this::addRow);
    for (int run = 0; run < runs.size(); run++) {
      int parent = runs.get(run);
      runs.set(run, parent == run ? count++ : runs.get(parent));
    }
  }

  int count() {
    return count;
  }

  /** Returns the cluster of the stored cell at a position of the block. */
  int of(int position) {
    return runs.get(runOf[position]);
  }

  private void addRow(int row, int y, int z) {
    byte[] flags = block.flags;
    int inner = (y > block.box.y0() ? 2 : 0) | (z > block.box.z0() ? 4 : 0);
    int down = block.stride(1);
    int below = block.stride(2);
    int run = -1;
    int joinedDown = -1;
    int joinedBelow = -1;
    for (int p = row, end = row + block.box.length(0); p < end; p++) {
      int open = flags[p];
      if ((open & Block.STORED) == 0) {
        continue;
      }
      if (p == row || (open & 1) == 0) {
        run = runs.size();
        runs.add(run);
        joinedDown = -1;
        joinedBelow = -1;
      }
      runOf[p] = run;
      if ((open & inner & 2) != 0 && runOf[p - down] != joinedDown) {
        joinedDown = runOf[p - down];
        join(run, joinedDown);
      }
      if ((open & inner & 4) != 0 && runOf[p - below] != joinedBelow) {
        joinedBelow = runOf[p - below];
        join(run, joinedBelow);
      }
    }
  }

  private void join(int one, int other) {
    int a = root(one);
    int b = root(other);
    runs.set(Math.max(a, b), Math.min(a, b));
  }

  private int root(int start) {
    int run = start;
    while (runs.get(run) != run) {
      runs.set(run, runs.get(runs.get(run)));
      run = runs.get(run);
    }
    return run;
  }
}
