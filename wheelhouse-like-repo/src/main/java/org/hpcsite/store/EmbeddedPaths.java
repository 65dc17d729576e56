package org.hpcsite.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.hpcsite.files.Folders;
import org.hpcsite.files.Sha256;
import org.hpcsite.problem.HpcException;

/**
 * The files of a build that name the place where they were built.
 *
 * @param binaries those that no other place can give again, byte for byte
 * @param portable for each text file or link that names the build's folder, such as a pkg-config
 *     file, its checksum without that name
 */
public record EmbeddedPaths(List<String> binaries, Map<String, String> portable) {
  private static final int CHUNK = 1 << 20;
  private static final long LARGEST_TEXT = 16L << 20;

  /** Searches a build for its own folder and for other places, such as the work root. */
  public static EmbeddedPaths find(Path build, List<Path> others) {
    String own = asBytes(build.toString());
    List<String> places =
        Stream.concat(Stream.of(own), others.stream().map(path -> asBytes(path + "/"))).toList();
    List<String> binaries = new ArrayList<>();
    Map<String, String> portable = new TreeMap<>();
    for (String name : Folders.files(build)) {
      Path file = build.resolve(name);
      try {
        if (Manifest.isExempt(name) || !(Files.isSymbolicLink(file) || holdsAny(file, places))) {
          continue;
        }
        Optional<String> text = textOf(file);
        if (text.isEmpty()) {
          binaries.add(name);
        } else if (text.get().contains(own)) {
          portable.put(name, Sha256.of(text.get().replace(own, Manifest.TREE)));
        }
      } catch (IOException e) {
        throw HpcException.cannot("read " + file, e);
      }
    }
    return new EmbeddedPaths(binaries, portable);
  }

  private static Optional<String> textOf(Path file) throws IOException {
    if (Files.isSymbolicLink(file)) {
      return Optional.of(asBytes("link " + Files.readSymbolicLink(file)));
    }
    return Files.size(file) > LARGEST_TEXT
        ? Optional.empty()
        : Optional.of(Files.readString(file, StandardCharsets.ISO_8859_1))
            .filter(text -> text.indexOf('\0') < 0);
  }

  private static boolean holdsAny(Path file, List<String> places) throws IOException {
    int overlap = places.stream().mapToInt(String::length).max().orElseThrow();
    try (InputStream in = Files.newInputStream(file)) {
      String window = "";
      for (byte[] chunk = in.readNBytes(CHUNK); chunk.length > 0; chunk = in.readNBytes(CHUNK)) {
        window =
            window.substring(Math.max(0, window.length() - overlap))
                + new String(chunk, StandardCharsets.ISO_8859_1);
        if (places.stream().anyMatch(window::contains)) {
          return true;
        }
      }
      return false;
    }
  }

  /** Returns one character for each byte, as the files are read. */
  private static String asBytes(String text) {
    return new String(text.getBytes(UTF_8), StandardCharsets.ISO_8859_1);
  }
}
