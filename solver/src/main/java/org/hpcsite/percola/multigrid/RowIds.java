package org.hpcsite.percola.multigrid;

import org.hpcsite.percola.model.PercolaException;

/**
 * Names for rows that mean the same on every rank: the index of the row's cell in its level's grid,
 * then its number among the pieces of that cell.
 */
final class RowIds {
  static final long NONE = -1;

  private static final int PIECE_BITS = 24;

  private RowIds() {}

  static long of(long cell, int piece) {
    if (piece >= 1 << PIECE_BITS) {
      throw new PercolaException(
          "The sample falls into more than 16 million separate channels. Solve a part of it.");
    }
    return cell << PIECE_BITS | piece;
  }

  static long cell(long id) {
    return id >> PIECE_BITS;
  }

  static int piece(long id) {
    return (int) id & ((1 << PIECE_BITS) - 1);
  }
}
