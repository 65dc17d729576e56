package org.hpcsite.percola.input;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntPredicate;
import org.hpcsite.percola.geometry.Voxels;
import org.hpcsite.percola.model.PercolaException;
import org.hpcsite.percola.model.Size;

/** One byte a voxel with no header, x fastest, and gzipped if its name ends in .gz. */
public record RawImage(Path file, Size size, int pore) implements Voxels {
  @Override
  public void read(IntPredicate wanted, Sink sink) {
    byte[] slice = new byte[Math.multiplyExact(size.nx(), size.ny())];
    try (InputStream raw = Files.newInputStream(file);
        InputStream in =
            file.toString().endsWith(".gz")
                ? new java.util.zip.GZIPInputStream(raw, 1 << 16)
                : raw) {
      for (int z = 0; z < size.nz(); z++) {
        if (in.readNBytes(slice, 0, slice.length) < slice.length) {
          throw new PercolaException(file + ": expected " + size + " bytes, but it has fewer.");
        }
        if (wanted.test(z)) {
          segment(slice);
          sink.accept(z, slice);
        }
      }
      if (in.read() >= 0) {
        throw new PercolaException(file + ": expected " + size + " bytes, but it has more.");
      }
    } catch (IOException e) {
      throw new PercolaException(file + ": cannot read it (" + e + ").", e);
    }
  }

  private void segment(byte[] slice) {
    for (int i = 0; i < slice.length; i++) {
      slice[i] = (byte) ((((slice[i] & 0xff) ^ pore) - 1) >>> 31);
    }
  }
}
