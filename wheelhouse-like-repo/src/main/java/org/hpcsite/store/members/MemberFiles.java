package org.hpcsite.store.members;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.List;
import org.hpcsite.files.AtomicFiles;
import org.hpcsite.store.InstalledTree;
import org.hpcsite.store.Store;

/** Keeps ROOT/settings.xml in step with the store's place and with its trees. */
public record MemberFiles(Store store) {
  public Path settings() {
    return store.root().resolve("settings.xml");
  }

  /** Writes the file unless it is current. The caller holds one of the store's locks. */
  public void write() {
    byte[] text = text();
    if (!AtomicFiles.holds(settings(), text)) {
      AtomicFiles.write(settings(), text);
    }
  }

  public boolean areCurrent() {
    return AtomicFiles.holds(settings(), text());
  }

  private byte[] text() {
    // A tree that cannot be read is no member's default. hpc:status names it.
    List<InstalledTree> trees = store.installed(unreadable -> {});
    return MemberSettings.render(store, trees.stream().map(InstalledTree::manifest).toList())
        .getBytes(UTF_8);
  }
}
