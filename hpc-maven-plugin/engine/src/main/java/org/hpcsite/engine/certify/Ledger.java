package org.hpcsite.engine.certify;

import java.nio.file.Files;
import org.hpcsite.engine.console.Console;
import org.hpcsite.engine.install.Modulefiles;
import org.hpcsite.engine.tracking.Schedulers;
import org.hpcsite.smoke.certificate.Certificates;
import org.hpcsite.store.Store;
import org.hpcsite.store.members.MemberFiles;

/** The one way to change a store's certificates and withdrawals. */
final class Ledger {
  private Ledger() {}

  static void change(Store store, Console console, Runnable change) {
    Schedulers.lock(new Certificates(store).lock(), console::info)
        .hold(
            () -> {
              change.run();
              Modulefiles.refresh(store, console);
              // A withdrawn release is no member's default.
              MemberFiles members = new MemberFiles(store);
              if (Files.exists(members.settings())) {
                members.write();
              }
            });
  }
}
