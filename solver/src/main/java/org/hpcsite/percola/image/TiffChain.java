package org.hpcsite.percola.image;

import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import javax.imageio.stream.ImageInputStream;

/**
 * Walks a TIFF file's directories before TIFFReader does. That allocates whatever a tag claims,
 * follows nested directories to any depth, and ends quietly at a link that leads outside the file,
 * which would drop slices unseen.
 */
final class TiffChain {
  private static final int BIG_TIFF = 43;
  private static final int DEEPEST = 8;
  private static final int MOST_TAG_MIB = 256;
  private static final int TAG_BYTES = 12;
  private static final int SHORT_VALUE = 1 << 16;
  // The bytes of a value, by the number of its type.
  private static final int[] WIDTHS = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
  private static final Set<Integer> NESTING =
      Set.of(TIFF.TAG_SUB_IFD, TIFF.TAG_EXIF_IFD, TIFF.TAG_GPS_IFD, TIFF.TAG_INTEROP_IFD);

  private final Path file;
  private final ImageInputStream input;
  private final long length;
  private final int word;
  private final Set<Long> nested = new HashSet<>();
  private long tagBytes;

  private TiffChain(Path file, ImageInputStream input, int word) throws IOException {
    this.file = file;
    this.input = input;
    this.word = word;
    length = Files.size(file);
  }

  /** Returns the number of pages, and refuses a file that is cut short or beyond the limits. */
  static int countPages(Path file, ImageInputStream input) throws IOException {
    input.setByteOrder(
        input.readShort() == ('I' << 8 | 'I') ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
    int word = input.readUnsignedShort() == BIG_TIFF ? Long.BYTES : Integer.BYTES;
    input.seek(word);
    return new TiffChain(file, input, word).pages();
  }

  private int pages() throws IOException {
    Set<Long> pages = new HashSet<>();
    for (long link = number(word); link != 0; link = directory(link, 0)) {
      if (!isInside(link)) {
        throw Faults.cutShort(file, "page " + (pages.size() + 1) + " is missing");
      }
      if (!pages.add(link)) {
        throw new IOException("its pages are linked in a circle");
      }
    }
    return pages.size();
  }

  /** Returns the link to the next directory. */
  private long directory(long start, int depth) throws IOException {
    if (depth > DEEPEST) {
      throw Faults.in(
          file,
          "its tags are nested deeper than the limit of %d levels. Save it again without metadata.",
          DEEPEST);
    }
    input.seek(start);
    long tags = number(word == Long.BYTES ? Long.BYTES : Short.BYTES);
    if (!isInside(tags)) {
      throw new EOFException();
    }
    for (long i = 0; i < tags; i++) {
      long next = input.getStreamPosition() + Integer.BYTES + 2L * word;
      tag(depth);
      input.seek(next);
    }
    return number(word);
  }

  private void tag(int depth) throws IOException {
    int id = input.readUnsignedShort();
    int type = input.readUnsignedShort();
    long count = number(word);
    int width = type < WIDTHS.length ? WIDTHS[type] : 0;
    // A short value beyond the end is harmless, and TiffPage names its page.
    if (width > 0 && (count < 0 || count > Math.max(length / width, SHORT_VALUE))) {
      throw Faults.cutShort(file, "tag " + id + " claims more values than it holds");
    }
    tagBytes += TAG_BYTES + count * width;
    if (tagBytes > (long) MOST_TAG_MIB << 20) {
      throw Faults.in(
          file,
          "its tags hold more than the limit of %d MiB. Save it again without metadata.",
          MOST_TAG_MIB);
    }
    if (NESTING.contains(id) && width > 0) {
      follow(count, width, depth + 1);
    }
  }

  private void follow(long count, int width, int depth) throws IOException {
    long links = count * width > word ? number(word) : input.getStreamPosition();
    try {
      for (long i = 0; i < count && isInside(links); i++) {
        input.seek(links + i * width);
        long link = number(width);
        while (link != 0 && isInside(link) && nested.add(link)) {
          link = directory(link, depth);
        }
      }
    } catch (EOFException stale) {
      // Editors leave links to metadata that they dropped, and no voxel depends on it.
    }
  }

  private boolean isInside(long position) {
    return position >= 0 && position < length;
  }

  private long number(int bytes) throws IOException {
    return switch (bytes) {
      case Long.BYTES -> input.readLong();
      case Integer.BYTES -> input.readUnsignedInt();
      case Short.BYTES -> input.readUnsignedShort();
      default -> input.readUnsignedByte();
    };
  }
}
