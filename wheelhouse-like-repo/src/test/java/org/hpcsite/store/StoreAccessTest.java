package org.hpcsite.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hpcsite.files.AtomicFiles;
import org.hpcsite.files.Folders;
import org.hpcsite.site.Sharing;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreAccessTest {
  private static final Sharing OPEN = new Sharing(null, true, true);
  private static final Sharing CLOSED = new Sharing(null, false, false);

  @TempDir Path base;
  private final List<String> warnings = new ArrayList<>();

  private Store establish(String root, Sharing policy) {
    Store store = new Store(base.resolve(root));
    new StoreAccess(store, policy, warnings::add).establish();
    return store;
  }

  private static String mode(Path entry) throws IOException {
    return Integer.toOctalString((Integer) Files.getAttribute(entry, "unix:mode") & 07777);
  }

  @Test
  void everyWayOfWritingFollowsThePolicyAndAChangeOfIt() throws IOException {
    Store store = establish("new/store", OPEN);
    Path program = Files.createFile(base.resolve("program"));
    Files.setAttribute(program, "unix:mode", 0700);
    Path deep = store.repository().resolve("a/b");
    AtomicFiles.write(deep.resolve("written"), "");
    AtomicFiles.copy(program, deep.resolve("copied"));
    Folders.copyFile(program, store.trees().resolve("program"));
    Files.createSymbolicLink(store.trees().resolve("out"), program);
    Folders.createOnce(store.modules(), draft -> draft.resolve("inner").toFile().mkdirs());
    List<Path> entries =
        List.of(
            store.root(),
            deep,
            store.modules().resolve("inner"),
            deep.resolve("written"),
            deep.resolve("copied"),
            store.trees().resolve("program"));
    assertThat(entries)
        .map(StoreAccessTest::mode)
        .containsExactly("2775", "2775", "2775", "664", "775", "775");
    assertThat(mode(base.resolve("new"))).isEqualTo("2755");
    assertThat(warnings).isEmpty();

    establish("new/store", CLOSED);
    assertThat(entries)
        .map(StoreAccessTest::mode)
        .containsExactly("2750", "2750", "2750", "640", "750", "750");
    assertThat(mode(program)).isEqualTo("700");
    assertThat(warnings)
        .singleElement()
        .asString()
        .contains("policy has changed", "closed to others");
  }

  @Test
  void workRootIsItsUsersOwnWhateverThePolicy() throws IOException {
    Store store = establish("store", CLOSED);
    Path work = store.work().resolve("someone");
    new StoreAccess(store, CLOSED, warnings::add).reserve(work);
    establish("store", OPEN);
    AtomicFiles.write(work.resolve("logs/log"), "");
    assertThat(List.of(store.work(), work, work.resolve("logs/log")))
        .map(StoreAccessTest::mode)
        .containsExactly("2775", "2700", "600");
  }

  @Test
  void rootThatHoldsOtherFilesKeepsItsModeAndTheirs() throws IOException {
    Path key = Files.createFile(Folders.create(base.resolve("home")).resolve("key"));
    Files.setAttribute(key, "unix:mode", 0600);
    Files.setAttribute(base.resolve("home"), "unix:mode", 0700);
    Store store = establish("home", OPEN);
    assertThat(List.of(store.root(), key)).map(StoreAccessTest::mode).containsExactly("700", "600");
    assertThat(warnings).singleElement().asString().contains("stays as it is");
  }

  @Test
  void unknownGroupIsRefusedBeforeAnythingIsCreated() {
    assertThatThrownBy(() -> establish("store", new Sharing("no-such-group", true, true)))
        .hasMessageContainingAll("no-such-group", "`id`");
    assertThat(base).isEmptyDirectory();
  }
}
