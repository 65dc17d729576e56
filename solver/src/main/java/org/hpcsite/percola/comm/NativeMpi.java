package org.hpcsite.percola.comm;

/** The MPI shim's entry points, in mpi_jni.cpp. */
final class NativeMpi {
  private NativeMpi() {}

  /** Returns the MPI whose header the shim was compiled with, worded like a library's version. */
  static native String builtFor();

  /** Returns what the library that was loaded says of itself. MPI need not have started. */
  static native String libraryVersion();

  /** Returns the rank, the size, the local rank, the local size and the transport. */
  static native long[] start();

  static native void finish();

  static native void abort(int status);

  static native long[] reduce(long[] values, boolean largest);

  static native long[][] allToAll(long[][] outgoing);
}
