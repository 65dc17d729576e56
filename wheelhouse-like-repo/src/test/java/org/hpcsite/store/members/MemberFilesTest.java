package org.hpcsite.store.members;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.assertj.core.api.Assertions;
import org.hpcsite.files.AtomicFiles;
import org.hpcsite.store.Draft;
import org.hpcsite.store.Store;
import org.hpcsite.store.TreeName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MemberFilesTest {
  @TempDir Path base;

  @Test
  void theDefaultIsTheHighestReleaseThatRunsAnywhere() {
    Store store = new Store(base.resolve("R&D store"));

    assertThat(after(store, "2.0-dev-abc", "cpu")).contains(choice("cpu", "2.0-dev-abc"));
    assertThat(after(store, "1.11", "h100")).contains(choice("h100", "1.11"));
    assertThat(after(store, "1.10", "cpu")).contains(choice("cpu", "1.10"));
    assertThat(after(store, "1.9", "cpu")).contains(choice("cpu", "1.10"));
    assertThat(after(store, "2.0-dev-def", "cpu")).contains(choice("cpu", "1.10"));
    AtomicFiles.write(store.notice(new TreeName("heat", "1.10", "cpu")), "withdrawn\n");
    assertThat(after(store, "2.0-dev-fed", "cpu")).contains(choice("cpu", "1.9"));
  }

  @Test
  void settingsNameTheStoreAsTextAndFollowItWhenItMoves() throws IOException {
    Store store = new Store(base.resolve("R&D store"));
    assertThat(after(store, "1.0", "cpu"))
        .contains("R&amp;D store</hpc.root>", "R&amp;D%20store/repository</url>");
    assertThat(new MemberFiles(store).areCurrent()).isTrue();

    Store moved = new Store(Files.move(store.root(), base.resolve("moved")));

    assertThat(new MemberFiles(moved).areCurrent()).isFalse();
  }

  private static String[] choice(String backend, String version) {
    return new String[] {"<heat.backend>" + backend + "<", "<heat.version>" + version + "<"};
  }

  private static String after(Store store, String version, String backend) {
    new Draft(store, version, backend).file("lib/java/heat.jar", "jar").publish();
    MemberFiles files = new MemberFiles(store);
    files.write();
    return Assertions.contentOf(files.settings().toFile());
  }
}
