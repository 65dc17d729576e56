package org.hpcsite.percola.image;

import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import org.hpcsite.percola.model.Size;

/**
 * Slices that are pages of one TIFF, PNG or BMP file.
 *
 * @param pages the page of each slice
 * @param signedBits the width of the values if they are signed integers, and otherwise 0
 */
record PagedStack(Path file, Format kind, Size size, List<Integer> pages, int signedBits)
    implements Stack {
  /** Opens a PNG or BMP file. */
  static Stack ofPicture(Path file, Format kind) throws IOException {
    try (Pages picture = new Pages(file, kind)) {
      return new PagedStack(file, kind, picture.size(0), List.of(0), 0);
    }
  }

  @Override
  public String format() {
    return kind.name();
  }

  @Override
  public void read(BitSet wanted, Sink sink) {
    try (Pages open = new Pages(file, kind)) {
      for (int z = wanted.nextSetBit(0); z >= 0; z = wanted.nextSetBit(z + 1)) {
        sink.accept(z, signed(open.read(pages.get(z))));
      }
    } catch (IOException e) {
      throw Faults.unreadable(file, e);
    } catch (LinkageError e) {
      throw Format.missingLibrary(file, e);
    }
  }

  // Java's rasters have no signed bytes and no unsigned ints, so pages come as unsigned.
  private Plane signed(Plane unsigned) {
    int shift = Long.SIZE - signedBits;
    return signedBits == 0 ? unsigned : i -> (double) ((long) unsigned.at(i) << shift >> shift);
  }
}
