package org.hpcsite.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.hpcsite.files.Folders;
import org.hpcsite.store.repository.MavenRepository;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PublisherTest {
  private static final String JAR = "org/example/heat/1.0/heat-1.0.jar";

  @TempDir Path base;
  private Store store;
  private Publisher publisher;

  @BeforeEach
  void chooseStore() {
    store = new Store(base.resolve("store"));
    publisher = new Publisher(store);
  }

  private Draft release() {
    return new Draft(store, "1.0", "cpu").jar("", "classes");
  }

  @Test
  void identicalBytesArePublishedAgainThoughTextFilesNameTheirOwnBuild() {
    for (Draft draft : List.of(release(), release())) {
      draft.file("env.sh", draft.folder.toString()).file("lib/heat.pc", "prefix=" + draft.folder);
      InstalledTree build = draft.publish();
      assertThat(store.find(build.name())).contains(build);
    }
  }

  @Test
  void otherBytesUnderAReleasesVersionAreRefusedBeforeAnythingChanges() {
    InstalledTree first = release().publish();
    Map<String, String> repository = Manifest.checksums(store.repository());
    assertThatThrownBy(release().file("bin/heat", "other").dependency("2", "new")::publish)
        .hasMessageContainingAll("bin/heat has changed", "-Dhpc.revision=2");
    assertThatThrownBy(new Draft(store, "1.0", "gpu").jar("", "other classes")::publish)
        .hasMessageContaining("repository/" + JAR + " has changed");
    assertThat(store.find(first.name())).contains(first);
    assertThat(Manifest.checksums(store.repository())).isEqualTo(repository);
  }

  @Test
  void prunedReleaseKeepsItsVersion() {
    InstalledTree first = release().publish();
    publisher.retract(first);
    publisher.discard(first.folder());
    assertThat(Folders.files(store.repository())).isEmpty();
    assertThatThrownBy(release().file("bin/heat", "other")::publish)
        .hasMessageContaining("A release never changes");
    assertThat(store.find(release().publish().name())).isPresent();
  }

  @Test
  void artifactsOfAnInstallThatWasKilledBeforeItsLinkDoNotBind() {
    Draft killed = release();
    killed.seal();
    new MavenRepository(store.repository()).add(killed.staged);
    release().jar("", "other classes").publish();
    assertThat(store.repository().resolve(JAR)).hasContent("other classes");
  }

  @Test
  void developmentBuildReplacesItsOwnJarButNeverADependency() {
    new Draft(store, "1.0-dev-a", "cpu").jar("", "one").dependency("2", "maths").publish();
    new Draft(store, "1.0-dev-a", "cpu").jar("", "two").dependency("2", "maths").publish();
    assertThatThrownBy(new Draft(store, "1.0-dev-b", "cpu").dependency("2", "patched")::publish)
        .hasMessageContainingAll("org/other/maths/2/maths-2.jar", "local Maven repository");
    assertThat(store.repository().resolve("org/other/maths/2/maths-2.jar")).hasContent("maths");
  }

  @Test
  void discardingSparesWhatAnotherBackendSharesAndADependencyOfTheSameVersion() {
    InstalledTree cpu = release().jar("mine-cpu", "native").dependency("1.0", "maths").publish();
    InstalledTree gpu = new Draft(store, "1.0", "gpu").jar("", "classes").publish();
    publisher.retract(cpu);
    publisher.discard(cpu.folder());
    assertThat(cpu.folder()).doesNotExist();
    assertThat(Folders.files(store.repository()))
        .contains(JAR)
        .noneMatch(name -> name.contains("mine-cpu"));
    publisher.retract(gpu);
    publisher.discard(gpu.folder());
    assertThat(Folders.files(store.repository()))
        .contains("org/other/maths/1.0/maths-1.0.jar")
        .allMatch(name -> name.startsWith("org/other/"));
  }

  @Test
  void binaryThatNamesItsBuildIsFoundEvenAcrossTwoReads() {
    Draft draft = release();
    draft
        .file("lib/big.so", "\0".repeat((1 << 20) - 5) + draft.folder)
        .file("bin/tool", "\0/scratch/builds/x.c");
    EmbeddedPaths found = EmbeddedPaths.find(draft.folder, List.of(Path.of("/scratch")));
    assertThat(found.binaries()).containsExactly("bin/tool", "lib/big.so");
    assertThat(found.portable()).isEmpty();
  }

  @Test
  void movedOrCopiedStoreSaysSoUntilTheOldPathLeadsToIt() throws IOException {
    TreeName name = release().publish().name();
    Store copy = new Store(base.resolve("copy"));
    Folders.copy(store.root(), copy.root());
    assertThat(copy.find(name).orElseThrow().displacement().orElseThrow())
        .contains("The store was moved", store.root().toString(), "ln -s");
    Folders.delete(store.root());
    assertThat(copy.find(name).orElseThrow().displacement()).isPresent();
    Files.createSymbolicLink(store.root(), copy.root());
    assertThat(copy.find(name).orElseThrow().displacement()).isEmpty();
  }
}
