package org.hpcsite.store.repository;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.hpcsite.files.AtomicFiles;
import org.hpcsite.files.Folders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MavenRepositoryTest {
  @TempDir Path base;

  private Path staged(String version) {
    Path staged = base.resolve(version);
    Coordinates heat = new Coordinates("org.example", "heat", version);
    new Pom(heat, "jar", List.of()).writeTo(staged);
    AtomicFiles.write(heat.file(staged, "", "jar"), "abc");
    return staged;
  }

  @Test
  void listsTheVersionsThatItHoldsWithTheChecksumsThatMavenAsksFor() {
    MavenRepository repository = new MavenRepository(base.resolve("repository"));
    Path artifact = repository.folder().resolve("org/example/heat");
    repository.add(staged("1.0"));
    repository.add(staged("2.0"));
    assertThat(artifact.resolve("1.0/heat-1.0.jar.sha1"))
        .hasContent("a9993e364706816aba3e25717850c26c9cd0d89d");
    assertThat(artifact.resolve("maven-metadata.xml"))
        .content()
        .contains(
            "<groupId>org.example</groupId>", "<version>1.0</version>", "<version>2.0</version>");

    repository.remove(repository.artifactsOf("1.0").keySet());
    assertThat(artifact.resolve("1.0")).doesNotExist();
    assertThat(artifact.resolve("maven-metadata.xml"))
        .content()
        .contains("<version>2.0</version>")
        .doesNotContain("<version>1.0<");
  }

  @Test
  void namesArtifactsThatWereChangedOrLost() {
    MavenRepository repository = new MavenRepository(base.resolve("repository"));
    Path staged = staged("1.0");
    repository.add(staged);
    Map<String, String> checksums = new MavenRepository(staged).artifactsOf("1.0");
    assertThat(repository.differences(checksums)).isEmpty();
    AtomicFiles.write(repository.folder().resolve("org/example/heat/1.0/heat-1.0.jar"), "other");
    Folders.delete(repository.folder().resolve("org/example/heat/1.0/heat-1.0.pom"));
    assertThat(repository.conflicts(staged)).containsExactly("org/example/heat/1.0/heat-1.0.jar");
    assertThat(repository.differences(checksums))
        .containsExactly(
            "repository/org/example/heat/1.0/heat-1.0.jar has changed",
            "repository/org/example/heat/1.0/heat-1.0.pom is missing");
  }
}
