package org.hpcsite.percola.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.hpcsite.percola.model.PercolaException;

/** Writes a result so that a failure leaves an earlier file whole. */
final class OutputFile {
  /** What goes into the file. */
  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private OutputFile() {}

  /** Refuses a path that cannot be written, before the solve rather than after it. */
  static void requireWritable(Path file) {
    Path folder = file.toAbsolutePath().getParent();
    String reason = "";
    if (folder == null || Files.isDirectory(file)) {
      reason = "it is a folder";
    } else if (!Files.isDirectory(folder)) {
      reason = "there is no folder " + folder;
    } else if (!Files.isWritable(Files.exists(file) ? file : folder)) {
      reason = "no permission";
    }
    if (!reason.isEmpty()) {
      throw new PercolaException("Cannot write " + file + ": " + reason + ". Give another path.");
    }
  }

  static void write(Path file, Content content) {
    try {
      // Renaming onto a device, a pipe or a link, such as /dev/stdout, would replace it.
      if (Files.isSymbolicLink(file) || (Files.exists(file) && !Files.isRegularFile(file))) {
        writeDirectly(file, content);
        return;
      }
      Path draft = Path.of(file + "." + Long.toHexString(System.nanoTime()) + ".part");
      try {
        writeDirectly(draft, content);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw new PercolaException("Cannot write " + file + ": " + e.getMessage() + ".", e);
    }
  }

  private static void writeDirectly(Path file, Content content) throws IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      content.writeTo(out);
    }
  }
}
