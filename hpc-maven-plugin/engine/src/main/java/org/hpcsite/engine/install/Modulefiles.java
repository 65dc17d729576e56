package org.hpcsite.engine.install;

import java.util.List;
import org.hpcsite.engine.console.Console;
import org.hpcsite.engine.tracking.Schedulers;
import org.hpcsite.smoke.certificate.Standing;
import org.hpcsite.smoke.certificate.Standings;
import org.hpcsite.store.InstalledTree;
import org.hpcsite.store.Store;
import org.hpcsite.store.modules.ModuleFolder;
import org.hpcsite.store.modules.Offer;

/** Keeps the store's modules in step with its trees and their certificates. */
public final class Modulefiles {
  private Modulefiles() {}

  /**
   * Rewrites whatever is out of date, for all trees: one certificate can unseat another's. Its lock
   * is the innermost, so a caller may hold any other.
   */
  public static void refresh(Store store, Console console) {
    Schedulers.lock(store.lock("modules"), console::info)
        .hold(
            () -> {
              List<InstalledTree> trees = store.installed(console::passOver);
              new ModuleFolder(store)
                  .write(Standings.of(store, trees).stream().map(Modulefiles::offer).toList());
            });
  }

  private static Offer offer(Standing standing) {
    boolean release = standing.tree().manifest().source().isRelease();
    String doubt =
        switch (standing.state()) {
          case WITHDRAWN -> standing.describe();
          case CERTIFIED -> release ? "" : "a development build, not a certified release";
          case INSTALL_VERIFIED, FAILED, STALE ->
              (release ? "" : "a development build, and ")
                  + "not certified ("
                  + standing.describe()
                  + ")";
        };
    return new Offer(standing.tree(), doubt, standing.state() == Standing.State.WITHDRAWN);
  }
}
