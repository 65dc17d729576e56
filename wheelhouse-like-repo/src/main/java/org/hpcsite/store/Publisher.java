package org.hpcsite.store;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hpcsite.files.AtomicFiles;
import org.hpcsite.problem.HpcException;
import org.hpcsite.store.repository.MavenRepository;

/**
 * Makes a complete build visible. The link is swapped last, so a reader sees the earlier install or
 * this one. The caller holds the store's publishing lock.
 */
public record Publisher(Store store) {
  private static final int SHOWN = 5;

  /**
   * Publishes a build with its Maven artifacts, or refuses before anything has changed.
   *
   * @param artifacts a folder in the layout of a Maven repository
   */
  public void publish(InstalledTree build, Path artifacts) {
    MavenRepository repository = new MavenRepository(store.repository());
    if (build.manifest().source().isRelease()) {
      List<String> differences = new ArrayList<>(repository.conflicts(artifacts));
      store
          .find(build.name())
          .ifPresent(old -> differences.addAll(old.manifest().differences(build.manifest())));
      if (!differences.isEmpty()) {
        throw new HpcException(
            build.name()
                + " is a published release, and this build has different bytes:\n  "
                + String.join("\n  ", differences.subList(0, Math.min(SHOWN, differences.size())))
                + "\nA release never changes. To put this build beside it, add -Dhpc.revision=2 (or the next free number).");
      }
    }
    repository.add(artifacts);
    AtomicFiles.link(store.link(build.name()), Path.of(Store.BUILDS, build.key()));
  }
}
