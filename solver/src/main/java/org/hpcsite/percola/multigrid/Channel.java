package org.hpcsite.percola.multigrid;

import java.util.Arrays;
import java.util.List;
import org.hpcsite.percola.kernel.Backend;
import org.hpcsite.percola.kernel.Field;
import org.hpcsite.percola.kernel.Kernel;
import org.hpcsite.percola.kernel.Op;

/** An {@link Exchange} on a backend: pack, send and receive, unpack. */
final class Channel {
  private record Side(int slotCount, Field slots, Field buffer) {}

  private final Side out;
  private final Side in;
  private final Field route;

  Channel(Backend backend, int[][] send, int[][] receive) {
    int[] sendPeers = peers(send);
    int[] receivePeers = peers(receive);
    out = side(backend, send);
    in = side(backend, receive);
    route =
        backend.route(
            sendPeers, counts(send, sendPeers), receivePeers, counts(receive, receivePeers));
  }

  private static int[] peers(int[][] slots) {
    int[] peers = new int[slots.length];
    int count = 0;
    for (int peer = 0; peer < slots.length; peer++) {
      if (slots[peer].length > 0) {
        peers[count++] = peer;
      }
    }
    return Arrays.copyOf(peers, count);
  }

  private static int[] counts(int[][] slots, int[] peers) {
    int[] counts = new int[peers.length];
    for (int i = 0; i < peers.length; i++) {
      counts[i] = slots[peers[i]].length;
    }
    return counts;
  }

  private static Side side(Backend backend, int[][] slots) {
    int count = 0;
    for (int[] ofPeer : slots) {
      count += ofPeer.length;
    }
    if (count == 0) {
      return new Side(0, Field.NONE, Field.NONE);
    }
    int[] all = new int[count];
    int at = 0;
    for (int[] ofPeer : slots) {
      System.arraycopy(ofPeer, 0, all, at, ofPeer.length);
      at += ofPeer.length;
    }
    return new Side(count, backend.upload(all), backend.quads(count));
  }

  /** Returns the operations that exchange a field. A rank with no message has none. */
  List<Op> carry(Field field) {
    if (out.slotCount + in.slotCount == 0) {
      return List.of();
    }
    return List.of(
        Kernel.PACK.over(0, out.slotCount).on(field, out.slots, out.buffer),
        Kernel.EXCHANGE.over(0, 1).on(out.buffer, in.buffer, route),
        Kernel.UNPACK.over(0, in.slotCount).on(field, in.slots, in.buffer));
  }
}
