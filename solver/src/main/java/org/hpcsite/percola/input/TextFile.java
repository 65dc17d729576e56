package org.hpcsite.percola.input;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.hpcsite.percola.model.PercolaException;

/** Reads text in UTF-8, or in UTF-16 with a byte-order mark as Windows programs save it. */
final class TextFile {
  private TextFile() {}

  static String read(Path file, long largest) {
    try {
      if (Files.isDirectory(file) || Files.size(file) > largest) {
        throw new PercolaException(file + ": expected a text file, but it is a folder or huge.");
      }
      byte[] bytes = Files.readAllBytes(file);
      boolean wide = bytes.length > 1 && (bytes[0] ^ bytes[1]) == 1 && (bytes[0] | 1) == -1;
      String text = new String(bytes, wide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
      if (text.indexOf('\0') >= 0) {
        throw new PercolaException(file + ": expected text, but it is binary. Save it as CSV.");
      }
      return text;
    } catch (NoSuchFileException e) {
      throw new PercolaException(file + ": no such file.", e);
    } catch (AccessDeniedException e) {
      throw new PercolaException(file + ": no permission to read it.", e);
    } catch (IOException e) {
      throw new PercolaException(file + ": cannot read it (" + e.getMessage() + ").", e);
    }
  }
}
