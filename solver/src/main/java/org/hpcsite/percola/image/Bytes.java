package org.hpcsite.percola.image;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;

/** The bytes of a file, unpacked on the way if it is gzipped. */
record Bytes(Path file, boolean gzipped) {
  private static final int BUFFER = 1 << 16;

  /** Goes by the file's content, whatever its name. */
  static Bytes of(Path file) throws IOException {
    byte[] gzip = {0x1f, (byte) 0x8b, 8};
    return new Bytes(file, Arrays.equals(new Bytes(file, false).head(gzip.length), gzip));
  }

  InputStream open() throws IOException {
    InputStream in = Files.newInputStream(file);
    try {
      return gzipped ? new GZIPInputStream(new BufferedInputStream(in, BUFFER), BUFFER) : in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  /** Returns the first bytes, or all if there are fewer. */
  byte[] head(int count) throws IOException {
    try (InputStream in = open()) {
      return in.readNBytes(count);
    }
  }

  /** Returns the length. A gzipped file must be unpacked in full for it. */
  long length() throws IOException {
    if (!gzipped) {
      return Files.size(file);
    }
    try (InputStream in = open()) {
      return in.transferTo(OutputStream.nullOutputStream());
    }
  }

  /**
   * Returns quickly whether the length is likely to be this. Gzip records it only modulo 2^32, and
   * only for the last of several members, so only {@link #length} is sure.
   */
  boolean seemsToHold(long length) throws IOException {
    if (!gzipped) {
      return Files.size(file) == length;
    }
    try (InputStream in = Files.newInputStream(file)) {
      in.skipNBytes(Math.max(0, Files.size(file) - Integer.BYTES));
      return Integer.reverseBytes(new DataInputStream(in).readInt()) == (int) length;
    }
  }

  /** Adds to the name of a format. */
  String describe(String format) {
    return gzipped ? "gzipped " + format : format;
  }
}
