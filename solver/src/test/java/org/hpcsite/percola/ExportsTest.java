package org.hpcsite.percola;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.lang.module.ModuleDescriptor;
import java.lang.reflect.Executable;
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

  @Test
  void onlyTheDocumentedTypesAreOfferedAndNoneNamesAnInternalOne() throws Exception {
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

    assertThat(offered)
        .extracting(Class::getSimpleName)
        .containsExactlyInAnyOrder(
            "Percola",
            "World",
            "Geometry",
            "Pores",
            "Axis",
            "Boundary",
            "Crop",
            "Image",
            "Lattice",
            "Options",
            "PercolaException",
            "Permeability",
            "SampleType",
            "Size",
            "Sphere",
            "VoxelSize",
            "Walls");
    for (Class<?> type : offered) {
      assertThat(
              Stream.<Executable[]>of(type.getMethods(), type.getConstructors())
                  .flatMap(Stream::of))
          .extracting(Executable::toGenericString)
          .noneMatch(signature -> signature.matches(".*percola\\.(?!model)[a-z]+\\..*"));
    }
  }
}
