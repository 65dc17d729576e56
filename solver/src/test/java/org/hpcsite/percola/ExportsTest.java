package org.hpcsite.percola;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.lang.module.ModuleDescriptor;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the module exports is supported for ever, so it grows only on purpose. */
class ExportsTest {
  private static final Path CLASSES = Path.of("target/classes");
  private static final Path OFFERED = Path.of("src/test/resources/org/hpcsite/percola/offered.txt");

  @Test
  void onlyTheListedMembersAreOfferedAndNoneNamesAnInternalOne() throws Exception {
    List<Class<?>> offered = new ArrayList<>();
    try (InputStream module = Files.newInputStream(CLASSES.resolve("module-info.class"))) {
      for (ModuleDescriptor.Exports exports : ModuleDescriptor.read(module).exports()) {
        for (String file : CLASSES.resolve(exports.source().replace('.', '/')).toFile().list()) {
          if (file.endsWith(".class")) {
            offered.add(Class.forName(exports.source() + "." + file.replace(".class", "")));
          }
        }
      }
    }
    offered.removeIf(type -> !Modifier.isPublic(type.getModifiers()));

    assertThat(offered.stream().flatMap(ExportsTest::members))
        .as("A release may add a line to %s, and may change none", OFFERED)
        .containsExactlyInAnyOrderElementsOf(Files.readAllLines(OFFERED));
    for (Class<?> type : offered) {
      assertThat(
              Stream.<Executable[]>of(type.getMethods(), type.getConstructors())
                  .flatMap(Stream::of))
          .extracting(Executable::toGenericString)
          .noneMatch(signature -> signature.matches(".*percola\\.(?!model)[a-z]+\\..*"));
    }
  }

  /** Leaves out what every object or enum has, and the packages' names but for the type's own. */
  private static Stream<String> members(Class<?> type) {
    return Stream.of(
            Stream.of(type.getConstructors()).map(Constructor::toGenericString),
            Stream.of(type.getDeclaredMethods()).map(Method::toGenericString),
            Stream.of(type.getDeclaredFields()).map(Field::toGenericString))
        .flatMap(members -> members)
        .filter(member -> member.startsWith("public "))
        .filter(member -> !member.matches(".*\\.(equals|hashCode|toString|values|valueOf)\\(.*"))
        .map(
            member ->
                member
                    .replace(type.getName() + ".", "")
                    .replaceAll("^public |\\b[a-z]+\\.(?=\\w)", ""))
        .map(member -> type.getName() + ": " + member);
  }
}
