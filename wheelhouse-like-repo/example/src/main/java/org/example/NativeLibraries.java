package org.example;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Properties;

/** Points percola at the native libraries of the version that this project was built with. */
final class NativeLibraries {
  private NativeLibraries() {}

  /** Takes the loaded tree's backend, so that one jar serves all, or else that of the build. */
  static void choose() {
    Properties built = builtWith();
    String version = built.getProperty("version");
    String loaded = System.getenv().getOrDefault("HPC_PERCOLA_VERSION", version);
    if (!loaded.equals(version)) {
      throw new IllegalStateException(
          "This was built with percola %s, but %s is loaded. Load the first, or build again."
              .formatted(version, loaded));
    }
    String backend =
        System.getenv().getOrDefault("HPC_PERCOLA_BACKEND", built.getProperty("backend"));
    Path tree = Path.of(built.getProperty("root"), "trees", "percola-" + version + "-" + backend);
    System.setProperty("percola.library.path", tree.resolve("lib").toString());
  }

  /** Reads the file that Maven has filled in from the store's settings.xml. */
  private static Properties builtWith() {
    try (Reader text =
        new InputStreamReader(
            NativeLibraries.class.getResourceAsStream("tree.properties"), StandardCharsets.UTF_8)) {
      Properties properties = new Properties();
      properties.load(text);
      return properties;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
