package org.hpcsite.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import org.hpcsite.problem.HpcException;

/**
 * Writes beside the target and renames, so that a reader sees the old file or the new one, whole.
 * Missing parent folders are created.
 */
public final class AtomicFiles {
  private AtomicFiles() {}

  /** Creates the file or link at the path that it is given. */
  @FunctionalInterface
  public interface Creator {
    void create(Path path) throws IOException;
  }

  public static void write(Path target, String text) {
    write(target, text.getBytes(UTF_8));
  }

  public static void write(Path target, byte[] bytes) {
    replace(target, draft -> Files.write(draft, bytes, StandardOpenOption.CREATE_NEW));
  }

  public static void copy(Path source, Path target) {
    replace(target, draft -> Files.copy(source, draft));
  }

  /** Points the symbolic link {@code link} at {@code destination}. */
  public static void link(Path link, Path destination) {
    replace(link, draft -> Files.createSymbolicLink(draft, destination));
  }

  /** Puts what {@code creator} makes in the place of {@code target}. */
  public static void replace(Path target, Creator creator) {
    // Not Files.createTempFile: its files are owner-only, and stay so when renamed into place.
    Path draft = target.resolveSibling("." + UUID.randomUUID() + ".tmp");
    try {
      Folders.create(Folders.parent(target));
      try {
        creator.create(draft);
        flush(draft);
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw HpcException.cannot("write " + target, e);
    }
  }

  private static void flush(Path draft) throws IOException {
    if (Files.isRegularFile(draft, LinkOption.NOFOLLOW_LINKS)) {
      try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.READ)) {
        channel.force(false);
      }
    }
  }
}
