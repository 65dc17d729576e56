package org.hpcsite.engine.tracking;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.hpcsite.problem.HpcException;

/** Passes on the lines of a log as they are written. */
public final class LogFollower {
  private static final int LONGEST_LINE = 1 << 16;

  private final Path log;
  private final Consumer<String> lines;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private long position;

  public LogFollower(Path log, Consumer<String> lines) {
    this.log = log;
    this.lines = lines;
  }

  /** Passes on each new whole line. */
  public void advance() {
    if (!Files.isReadable(log)) {
      return;
    }
    // Opened anew each time: NFS shows another host's writes only then.
    try (RandomAccessFile file = new RandomAccessFile(log.toFile(), "r")) {
      if (file.length() < position) {
        // A requeued job starts its log again, unless it appends.
        position = 0;
      }
      file.seek(position);
      byte[] buffer = new byte[1 << 13];
      for (int count = file.read(buffer); count > 0; count = file.read(buffer)) {
        position += count;
        for (int i = 0; i < count; i++) {
          take(buffer[i]);
        }
      }
    } catch (IOException e) {
      if (Files.exists(log)) {
        throw HpcException.cannot("read " + log, e);
      }
    }
  }

  /** Passes on the rest, with a last line that has no end. */
  void finish() {
    advance();
    if (line.size() > 0) {
      flush();
    }
  }

  private void take(byte next) {
    if (next != '\n') {
      line.write(next);
    }
    if (next == '\n' || line.size() >= LONGEST_LINE) {
      flush();
    }
  }

  private void flush() {
    lines.accept(line.toString(UTF_8).stripTrailing());
    line.reset();
  }
}
