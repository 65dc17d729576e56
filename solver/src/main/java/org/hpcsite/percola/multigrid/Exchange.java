package org.hpcsite.percola.multigrid;

import org.hpcsite.percola.kernel.Backend;

/**
 * A copy of slots from rank to rank.
 *
 * @param send for each peer, the slots that it gets from this rank
 * @param receive for each peer, where its values go, in the order in which it sends them
 */
@SuppressWarnings("ArrayRecordComponent")
record Exchange(int[][] send, int[][] receive) {
  static Exchange of(long[][] send, long[][] receive) {
    return new Exchange(narrow(send), narrow(receive));
  }

  private static int[][] narrow(long[][] words) {
    int[][] slots = new int[words.length][];
    for (int peer = 0; peer < words.length; peer++) {
      slots[peer] = new int[words[peer].length];
      for (int i = 0; i < slots[peer].length; i++) {
        slots[peer][i] = (int) words[peer][i];
      }
    }
    return slots;
  }

  Exchange reversed() {
    return new Exchange(receive, send);
  }

  /** Puts this exchange's lists and buffers on a backend. */
  Channel open(Backend backend) {
    return new Channel(backend, send, receive);
  }
}
