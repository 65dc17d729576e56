package org.hpcsite.percola.image;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.hpcsite.percola.model.Image;
import org.hpcsite.percola.model.PercolaException;

/** The kinds of file that are read. A file's first bytes tell which it is. */
enum Format {
  NUMPY("\223NUMPY", "npy"),
  TIFF("II[*+]\0|MM\0[*+]", "tiff?|btf"),
  PNG("\211PNG\r\n", "png"),
  BMP("BM.{4}\0{4}.{4}[^\0]\0{3}", "bmp"),
  RAW("", "");

  private static final int GLIMPSE = 32;

  private final String signature;
  private final String extensions;

  Format(String signature, String extensions) {
    this.signature = signature;
    this.extensions = extensions;
  }

  /** Returns the format that a file's name claims. */
  static Format named(String fileName) {
    String name = fileName.toLowerCase(Locale.ROOT);
    return first(format -> name.matches("(?s).*\\.(" + format.extensions + ")(\\.gz)?"));
  }

  private static Format first(Predicate<Format> test) {
    return Arrays.stream(values()).filter(test).findFirst().orElse(RAW);
  }

  boolean isPicture() {
    return this != NUMPY && this != RAW;
  }

  /** Opens a file or a folder, and checks all that can be checked without reading its voxels. */
  static Stack open(Image image) {
    Path path = image.path();
    try {
      Stack stack = Files.isDirectory(path) ? SliceFolder.open(path) : openFile(image);
      if (image.size().isPresent() && !image.size().get().equals(stack.size())) {
        throw Faults.in(
            path,
            "it is %s, but --size is %s. Leave --size out.",
            stack.size(),
            image.size().get());
      }
      boolean isRaw = stack instanceof FlatStack flat && flat.kind().equals("raw");
      if (!isRaw && (image.type().isPresent() || image.byteOrder().isPresent())) {
        throw Faults.in(
            path,
            "--type and --byte-order are for raw files, not %s. Leave them out.",
            stack.format());
      }
      return stack;
    } catch (IOException e) {
      throw Faults.unreadable(path, e);
    } catch (LinkageError e) {
      throw missingLibrary(path, e);
    }
  }

  private static Stack openFile(Image image) throws IOException {
    Path file = image.path();
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw Faults.in(file, "it is a pipe or a device, which cannot be read twice. Give a file.");
    }
    Bytes bytes = Bytes.of(file);
    String head = new String(bytes.head(GLIMPSE), StandardCharsets.ISO_8859_1);
    if (head.isEmpty()) {
      throw Faults.in(file, "the file is empty. Copy or save it again.");
    }
    Format format =
        first(kind -> Pattern.compile(kind.signature, Pattern.DOTALL).matcher(head).lookingAt());
    Format claimed = named(file.toString());
    if (format == RAW && claimed != RAW) {
      ForeignFormats.refuse(bytes);
      throw Faults.in(
          file,
          "it does not start as a %s file does. Save it again, or name it .raw if it has no header.",
          claimed);
    }
    if (format.isPicture() && bytes.gzipped()) {
      throw Faults.in(file, "a gzipped %s cannot be read in place. Unpack it with gunzip.", format);
    }
    return switch (format) {
      case NUMPY -> NpyFile.open(bytes);
      case TIFF -> TiffFile.open(file);
      case PNG, BMP -> PagedStack.ofPicture(file, format);
      case RAW -> RawFile.open(bytes, image);
    };
  }

  static PercolaException missingLibrary(Path file, LinkageError cause) {
    Throwable reason = Objects.requireNonNullElse(cause.getCause(), cause);
    return Faults.in(
        file,
        "reading it needs a library that this machine lacks (%s). Save it as .npy or raw, or as a"
            + " TIFF with no colour profile.",
        Objects.toString(reason.getMessage()));
  }
}
