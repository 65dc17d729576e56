package org.hpcsite.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.cyclonedx.Version;
import org.cyclonedx.model.Bom;
import org.cyclonedx.model.Component;
import org.cyclonedx.parsers.JsonParser;
import org.hpcsite.lock.PinnedModules;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BillOfMaterialsTest {
  @Test
  void isValidCycloneDxAndNamesJarsNativeFilesAndToolchain(@TempDir Path base) throws Exception {
    Draft draft =
        new Draft(new Store(base.resolve("store")), "1.0+x", "cpu")
            .jar("", "classes")
            .dependency("2", "maths");
    draft
        .file("lib/java/heat.jar", "classes")
        .file("lib/java/maths.jar", "maths")
        .file("lib/libheat.so", "\177ELF");
    draft.lock =
        Draft.lock(
            new PinnedModules(
                "lmod",
                "",
                List.of(),
                List.of(),
                List.of(
                    new PinnedModules.Loaded("2024", "a"),
                    new PinnedModules.Loaded("CUDA/12.6.0", "b"))));
    Manifest manifest = draft.seal().manifest();
    new BillOfMaterials(manifest.tree(), manifest.source(), manifest.lock())
        .write(draft.folder, draft.staged);

    String text = Files.readString(draft.folder.resolve(BillOfMaterials.FILE_NAME));
    JsonParser parser = new JsonParser();
    assertThat(parser.validate(text.getBytes(UTF_8), Version.VERSION_16)).isEmpty();
    assertThat(
            parser.validate(
                text.replace("\"platform\"", "\"stage\"").getBytes(UTF_8), Version.VERSION_16))
        .isNotEmpty();
    Bom bom = parser.parse(text.getBytes(UTF_8));
    assertThat(bom.getComponents())
        .extracting(Component::getName, Component::getVersion, Component::getPurl)
        .containsExactly(
            tuple("heat", "1.0+x", "pkg:maven/org.example/heat@1.0%2Bx"),
            tuple("maths", "2", "pkg:maven/org.other/maths@2"),
            tuple("lib/libheat.so", null, null),
            tuple("cc", "gcc 12.2.0", null),
            tuple("mpicc", "Open MPI 4.1.4", null),
            tuple("jdk", "Debian 17.0.15 x86_64", null),
            tuple("2024", null, null),
            tuple("CUDA", "12.6.0", null));
    assertThat(bom.getComponents().get(2).getHashes().get(0).getValue())
        .isEqualTo(manifest.files().get("lib/libheat.so"));
  }
}
