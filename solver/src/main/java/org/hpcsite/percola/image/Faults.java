package org.hpcsite.percola.image;

import java.io.EOFException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import org.hpcsite.percola.model.PercolaException;
import org.hpcsite.percola.model.Size;

/** The messages about a file that all formats share. */
final class Faults {
  // A plane of the widest type must fit one array.
  private static final long MOST_A_PLANE = (1L << 28) - 1;

  private Faults() {}

  static PercolaException in(Path file, String format, Object... values) {
    return new PercolaException(file + ": " + String.format(Locale.ROOT, format, values));
  }

  static PercolaException cutShort(Path file, String evidence) {
    return in(file, "the file is cut short: %s. Copy or save it again.", evidence);
  }

  static PercolaException unreadable(Path file, Exception cause) {
    if (cause instanceof NoSuchFileException) {
      return in(file, "there is no such file or folder. Check the path.");
    }
    if (cause instanceof AccessDeniedException) {
      return in(file, "there is no permission to read it. Ask its owner for access.");
    }
    if (cause instanceof EOFException || cause.getCause() instanceof EOFException) {
      return cutShort(file, "it ends in the middle of its data");
    }
    return new PercolaException(
        file
            + ": the file is damaged or cannot be read ("
            + Objects.requireNonNullElse(cause.getMessage(), "no reason given")
            + "). Copy or save it again.",
        cause);
  }

  /** Returns the size, unless it is beyond what a grid or a plane can hold. */
  static Size sizeOf(Path file, long nx, long ny, long nz) {
    try {
      return new Size(Math.toIntExact(nx), Math.toIntExact(ny), Math.toIntExact(nz));
    } catch (PercolaException | ArithmeticException e) {
      throw in(
          file,
          "its size is %dx%dx%d, but an image needs sides of 1 to 2^20 voxels and at most 8192^3"
              + " in all. Check how it was saved.",
          nx,
          ny,
          nz);
    }
  }

  static void requirePlaneFits(Path file, long width, long height) {
    if (width * height > MOST_A_PLANE) {
      throw in(
          file,
          "a slice must have fewer voxels than 16384x16384, but has %dx%d. Save a part of it.",
          width,
          height);
    }
  }
}
