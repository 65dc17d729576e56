package org.hpcsite.engine.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.hpcsite.files.Folders;
import org.hpcsite.problem.HpcException;

/** A build's log, and the few lines of it that say why a command failed. */
final class BuildLog {
  private static final Pattern ERROR =
      Pattern.compile(
          "(?i)\\berror\\b(?![.-]\\w)|undefined reference|\\bfatal\\b|no space left|quota exceeded|\\bkilled\\b");
  private static final Pattern MAVEN_FOOTER =
      Pattern.compile(
          "\\[ERROR] *(|-> \\[Help.*|To see the full.*|Re-run Maven.*|For more information.*|\\[Help.*|After correcting.*|mvn <args>.*)");
  private static final int BEFORE = 2;
  private static final int LINES = 20;
  private static final int WIDTH = 300;
  private static final int MOST_BYTES = 16 << 20;

  private BuildLog() {}

  /** Writes the command into the log, and returns where its output will start. */
  static long begin(Path log, String line) {
    Folders.create(Folders.parent(log));
    try {
      Files.writeString(
          log, "$ " + line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      return Files.size(log);
    } catch (IOException e) {
      throw HpcException.cannot("write " + log, e);
    }
  }

  /** Returns the lines around the first error after {@code start}, or else the last lines. */
  static String excerpt(Path log, long start) {
    List<String> lines;
    try (InputStream in = Files.newInputStream(log)) {
      in.skipNBytes(Math.max(start, Files.size(log) - MOST_BYTES));
      lines =
          new String(in.readAllBytes(), UTF_8)
              .lines()
              .filter(line -> !line.isBlank() && !MAVEN_FOOTER.matcher(line).matches())
              .toList();
    } catch (IOException e) {
      throw HpcException.cannot("read " + log, e);
    }
    int first =
        IntStream.range(0, lines.size())
            .filter(i -> ERROR.matcher(lines.get(i)).find())
            .map(i -> i - BEFORE)
            .findFirst()
            .orElse(lines.size() - LINES);
    return lines.stream()
        .skip(Math.max(0, first))
        .limit(LINES)
        .map(line -> line.length() > WIDTH ? line.substring(0, WIDTH) + " ..." : line)
        .collect(Collectors.joining("\n"));
  }
}
