package org.hpcsite.percola.comm;

/** Carries fields between the ranks of {@link InProcess}. */
final class Mailroom {
  private Mailroom() {}

  static native long open(int ranks);

  static native long transport(long room, int rank);

  /** Fails every exchange that waits, now or later. */
  static native void abort(long room);

  static native void close(long room);
}
