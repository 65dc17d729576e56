package org.hpcsite.percola.input;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.hpcsite.percola.model.PercolaException;

/** Reads text in UTF-8, or in UTF-16 with a byte-order mark as Windows programs save it. */
final class TextFile {
  private static final int LARGEST_MIB = 256;
  private static final int LONGEST_LINE = 4096;

  /** One line, without its end. Only the last may have none. */
  record Line(int number, String text, boolean isEnded) {}

  private TextFile() {}

  /** Passes on each line as it is read. The file may be a pipe. */
  static void read(Path file, Consumer<Line> lines) {
    if (Files.isDirectory(file)) {
      throw new PercolaException(file + ": expected a text file, but it is a folder.");
    }
    try (PushbackInputStream in = new PushbackInputStream(Files.newInputStream(file), 2)) {
      requireSmall(file, Files.size(file));
      byte[] start = in.readNBytes(2);
      if (start.length == 0) {
        throw new PercolaException(file + ": the file is empty. Copy or save it again.");
      }
      in.unread(start);
      boolean wide = start.length > 1 && (start[0] ^ start[1]) == 1 && (start[0] | 1) == -1;
      Charset charset = wide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8;
      split(file, new InputStreamReader(in, charset), lines);
    } catch (NoSuchFileException e) {
      throw new PercolaException(file + ": no such file.", e);
    } catch (AccessDeniedException e) {
      throw new PercolaException(file + ": no permission to read it.", e);
    } catch (IOException e) {
      throw new PercolaException(file + ": cannot read it (" + e.getMessage() + ").", e);
    }
  }

  // BufferedReader would take in a line of any length.
  private static void split(Path file, Reader text, Consumer<Line> lines) throws IOException {
    StringBuilder line = new StringBuilder();
    char[] block = new char[1 << 13];
    long total = 0;
    int number = 1;
    char previous = 0;
    for (int count = text.read(block); count >= 0; count = text.read(block)) {
      total += count;
      requireSmall(file, total);
      if (new String(block, 0, count).indexOf('\0') >= 0) {
        throw new PercolaException(
            file + ": expected text, but it is binary. Save it as CSV, or give a scan as --image.");
      }
      for (int i = 0; i < count; previous = block[i++]) {
        if (block[i] == '\r' || (block[i] == '\n' && previous != '\r')) {
          lines.accept(new Line(number++, line.toString(), true));
          line.setLength(0);
        } else if (block[i] != '\n' && line.append(block[i]).length() > LONGEST_LINE) {
          throw new PercolaException(
              file
                  + ", line "
                  + number
                  + ": it is longer than the limit of "
                  + LONGEST_LINE
                  + " characters. Save a table with one sphere a row.");
        }
      }
    }
    lines.accept(new Line(number, line.toString(), false));
  }

  private static void requireSmall(Path file, long size) {
    if (size > (long) LARGEST_MIB << 20) {
      throw new PercolaException(
          file + ": it is larger than the limit of " + LARGEST_MIB + " MiB. Is it the right file?");
    }
  }
}
