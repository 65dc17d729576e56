package org.hpcsite.engine.certify;

import org.hpcsite.engine.console.Console;
import org.hpcsite.engine.install.Modulefiles;
import org.hpcsite.engine.tracking.Schedulers;
import org.hpcsite.smoke.certificate.Certificates;
import org.hpcsite.store.FolderLock;
import org.hpcsite.store.Store;

/** The one way to change a store's certificates and withdrawals. */
final class Ledger {
  private Ledger() {}

  static void change(Store store, Console console, Runnable change) {
    new FolderLock(new Certificates(store).lock(), Schedulers::hasEnded, console::info)
        .hold(
            () -> {
              change.run();
              Modulefiles.refresh(store, console);
            });
  }
}
