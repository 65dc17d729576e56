package org.hpcsite.store.members;

import java.nio.file.Files;
import java.util.Comparator;
import org.hpcsite.store.Manifest;
import org.hpcsite.store.Store;
import org.hpcsite.store.VersionOrder;

/** Which of a project's trees suits a member who has loaded none. */
final class DefaultTree {
  private DefaultTree() {}

  /**
   * Orders trees, best last: one that is not withdrawn, a release before a development build, then
   * the backend that runs anywhere, the higher release and the later install.
   */
  static Comparator<Manifest> preference(Store store) {
    return Comparator.comparing((Manifest tree) -> !Files.exists(store.notice(tree.tree())))
        .thenComparing(tree -> tree.source().isRelease())
        .thenComparing(tree -> tree.tree().backend().equals("cpu"))
        .thenComparing(
            tree -> tree.source().isRelease() ? tree.tree().version() : "", VersionOrder::compare)
        .thenComparing(Manifest::installed)
        .thenComparing(tree -> tree.tree().toString());
  }
}
