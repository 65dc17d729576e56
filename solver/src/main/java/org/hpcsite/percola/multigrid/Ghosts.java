package org.hpcsite.percola.multigrid;

import java.util.Arrays;
import java.util.function.LongToIntFunction;
import org.hpcsite.percola.comm.Communicator;
import org.hpcsite.percola.comm.Post;
import org.hpcsite.percola.grid.Grid;
import org.hpcsite.percola.grid.OwnerMap;

/** The copies that a rank keeps of other ranks' rows, and the rows of its own that they copy. */
final class Ghosts {
  private final Grid grid;
  private final OwnerMap owners;
  private final Post wanted;
  // A slot in the low half of a word, and its row's colour in the high half.
  private final Post receive;
  private final Post send;
  private int nextSlot;

  Ghosts(Grid grid, OwnerMap owners, int firstSlot, Communicator comm) {
    this.grid = grid;
    this.owners = owners;
    nextSlot = firstSlot;
    wanted = new Post(comm);
    receive = new Post(comm);
    send = new Post(comm);
  }

  /** Returns a new slot, which will hold a copy of another rank's row. */
  int add(long id) {
    long cell = RowIds.cell(id);
    int owner = owners.ownerOf(grid.x(cell), grid.y(cell), grid.z(cell));
    wanted.add(owner, id);
    receive.add(owner, withColour(id, nextSlot));
    return nextSlot++;
  }

  /** Tells the owners what was added. Collective. */
  void request(LongToIntFunction slotOfOwnRow) {
    long[][] asked = wanted.deliver();
    for (int peer = 0; peer < asked.length; peer++) {
      for (long id : asked[peer]) {
        send.add(peer, withColour(id, slotOfOwnRow.applyAsInt(id)));
      }
    }
  }

  private long withColour(long id, int slot) {
    long cell = RowIds.cell(id);
    return (long) grid.colour(grid.x(cell), grid.y(cell), grid.z(cell)) << 32 | slot;
  }

  /** Returns the number of slots in a field, the ghosts being the last. */
  int slots() {
    return nextSlot;
  }

  Exchange all() {
    return Exchange.of(send.contents(), receive.contents());
  }

  Exchange ofColour(int colour) {
    return Exchange.of(only(colour, send.contents()), only(colour, receive.contents()));
  }

  private static long[][] only(int colour, long[][] words) {
    for (int peer = 0; peer < words.length; peer++) {
      int count = 0;
      for (long word : words[peer]) {
        if (word >> 32 == colour) {
          words[peer][count++] = word;
        }
      }
      words[peer] = Arrays.copyOf(words[peer], count);
    }
    return words;
  }
}
