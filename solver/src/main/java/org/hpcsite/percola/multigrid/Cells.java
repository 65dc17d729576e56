package org.hpcsite.percola.multigrid;

import java.util.Arrays;
import org.hpcsite.percola.geometry.Block;
import org.hpcsite.percola.grid.Box;
import org.hpcsite.percola.grid.Grid;
import org.hpcsite.percola.grid.Team;

/** The order of the finest level's rows, which are the stored cells of a block. */
public final class Cells {
  // Six neighbours a row must fit in one array.
  static final int MOST_ROWS = Integer.MAX_VALUE / 6 - 8;

  private final Block block;
  private final int[] shadeOfX;
  // For each line of cells along x, the first row of each colour.
  private final int[] lineStart;
  private final int[] colourStart = new int[Grid.COLOURS + 1];

  public Cells(Block block, Team team) {
    this.block = block;
    Box box = block.box;
    shadeOfX = new int[box.length(0)];
    for (int i = 0; i < shadeOfX.length; i++) {
      shadeOfX[i] = block.domain.grid().shade(0, box.x0() + i);
    }
    lineStart = new int[Grid.COLOURS * box.length(1) * box.length(2)];
    block.forEachRow(team, this::countLine);
    long rows = 0;
    for (int colour = 0; colour < Grid.COLOURS; colour++) {
      for (int at = colour; at < lineStart.length; at += Grid.COLOURS) {
        int count = lineStart[at];
        lineStart[at] = (int) rows;
        rows += count;
      }
      colourStart[colour + 1] = Math.toIntExact(rows);
    }
  }

  /** Returns the most cells that one rank can store. */
  public static int limit() {
    return MOST_ROWS;
  }

  private int line(int y, int z) {
    return Grid.COLOURS * ((z - block.box.z0()) * block.box.length(1) + (y - block.box.y0()));
  }

  private int shade(int y, int z) {
    return block.domain.grid().shade(1, y) ^ block.domain.grid().shade(2, z);
  }

  private void countLine(int position, int y, int z) {
    byte[] flags = block.flags;
    int line = line(y, z);
    int shade = shade(y, z);
    for (int i = 0; i < shadeOfX.length; i++) {
      lineStart[line + (shade ^ shadeOfX[i])] += (flags[position + i] & Block.STORED) >> 3;
    }
  }

  public Block block() {
    return block;
  }

  /** Returns the number of rows, which is also the slot that always holds zero. */
  public int rows() {
    return colourStart[Grid.COLOURS];
  }

  int[] colourStart() {
    return colourStart;
  }

  /** Returns, for each colour, its first row in each plane of the box, and then its end. */
  int[][] planeStart() {
    Box box = block.box;
    int[][] starts = new int[Grid.COLOURS][box.length(2) + 1];
    for (int colour = 0; colour < Grid.COLOURS; colour++) {
      for (int z = box.z0(); z < box.z1(); z++) {
        starts[colour][z - box.z0()] = lineStart[line(box.y0(), z) + colour];
      }
      starts[colour][box.length(2)] = colourStart[colour + 1];
    }
    return starts;
  }

  /** Writes the row of each cell of a line along x, or {@link #rows} for one that is not stored. */
  public void rowsOfLine(int y, int z, int[] into, int at) {
    byte[] flags = block.flags;
    int position = block.at(block.box.x0(), y, z);
    int line = line(y, z);
    int[] next = Arrays.copyOfRange(lineStart, line, line + Grid.COLOURS);
    int shade = shade(y, z);
    int none = rows();
    for (int i = 0; i < shadeOfX.length; i++) {
      into[at + i] = (flags[position + i] & Block.STORED) == 0 ? none : next[shade ^ shadeOfX[i]]++;
    }
  }
}
