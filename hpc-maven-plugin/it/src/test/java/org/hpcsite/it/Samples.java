package org.hpcsite.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hpcsite.files.Folders;
import org.hpcsite.files.VersionedFile;

/** The files in src/test/formats, which released versions wrote, and the readers of each kind. */
final class Samples {
  static final Path FOLDER = Path.of("src/test/formats").toAbsolutePath();
  static final ObjectMapper JSON = new ObjectMapper();
  static final JavaClasses TOOLKIT =
      new ClassFileImporter()
          .importPaths(
              Stream.of(
                      "site-recipes",
                      "wheelhouse-like-repo",
                      "smoke-tests",
                      "hpc-maven-plugin/engine",
                      "hpc-maven-plugin/plugin")
                  .map(module -> Page.checkout().resolve(module + "/target/classes"))
                  .toList());

  /** Every {@link VersionedFile} of the toolkit, by its document. */
  static final Map<String, VersionedFile<?>> KINDS =
      TOOLKIT.stream()
          .map(JavaClass::getFields)
          .flatMap(Set::stream)
          .filter(field -> field.getRawType().isEquivalentTo(VersionedFile.class))
          .map(Samples::valueOf)
          .collect(Collectors.toMap(VersionedFile::document, kind -> kind));

  /** One stored JSON file. */
  record Sample(Path file, JsonNode json) {
    VersionedFile<?> kind() {
      return Objects.requireNonNull(
          KINDS.get(json.path("document").asText()), "Nothing reads " + file);
    }

    byte[] bytes() {
      return read(file).getBytes(UTF_8);
    }

    @Override
    public String toString() {
      return FOLDER.relativize(file).toString();
    }
  }

  private Samples() {}

  static Stream<Path> files(String regex) {
    return Folders.files(FOLDER).stream().filter(name -> name.matches(regex)).map(FOLDER::resolve);
  }

  static List<Sample> stored() {
    return files(".*\\.json")
        .map(file -> new Sample(file, parse(read(file))))
        .filter(sample -> sample.json.has("document"))
        .toList();
  }

  static String read(Path file) {
    return new Page(file).text();
  }

  static JsonNode parse(String text) {
    try {
      return JSON.readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static VersionedFile<?> valueOf(JavaField declared) {
    try {
      Field field = declared.reflect();
      field.setAccessible(true);
      return (VersionedFile<?>) field.get(null);
    } catch (IllegalAccessException e) {
      throw new LinkageError(declared.getFullName(), e);
    }
  }
}
