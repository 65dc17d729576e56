package org.hpcsite.percola.cli;

import java.io.IOException;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine.TypeConversionException;

/**
 * Turns an argument into a path. The JVM decodes arguments by the locale and loses the bytes that
 * do not fit it, as those of a Latin-1 name under UTF-8. Linux still has them.
 */
final class FileNames {
  private static final char LOST = '\ufffd';

  private FileNames() {}

  static Path parse(String text) {
    try {
      return text.indexOf(LOST) < 0 ? Path.of(text) : asTyped(text);
    } catch (InvalidPathException | IOException e) {
      throw unnameable(text);
    }
  }

  private static Path asTyped(String text) throws IOException {
    Charset locale = Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));
    String line = Files.readString(Path.of("/proc/self/cmdline"), StandardCharsets.ISO_8859_1);
    List<String> candidates =
        Stream.of(line.split("\0"))
            .map(word -> word.replaceFirst("^--[a-z]+=", ""))
            .filter(word -> text.equals(new String(bytes(word), locale)))
            .distinct()
            .toList();
    if (candidates.size() != 1) {
      throw unnameable(text);
    }
    // A URI is the one way to make a path of bytes.
    String name = candidates.get(0);
    Path path = Path.of(name.startsWith("/") ? "/" : "");
    for (String part : name.split("/", 0)) {
      if (!part.isEmpty()) {
        String escaped = HexFormat.of().withPrefix("%").formatHex(bytes(part));
        path =
            path.resolve(
                Objects.requireNonNull(Path.of(URI.create("file:///" + escaped)).getFileName()));
      }
    }
    return path;
  }

  private static byte[] bytes(String word) {
    return word.getBytes(StandardCharsets.ISO_8859_1);
  }

  private static TypeConversionException unnameable(String text) {
    return new TypeConversionException(
        "the name "
            + text
            + " has letters that this locale lacks. Rename the file, or set LC_ALL.");
  }
}
