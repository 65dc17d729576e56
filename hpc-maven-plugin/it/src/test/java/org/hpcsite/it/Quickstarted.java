package org.hpcsite.it;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.hpcsite.files.Folders;

/** A copy of this checkout in which scripts/quickstart has run, once for all tests that ask. */
record Quickstarted(Sandbox user, Run run) {
  private static Quickstarted shared;

  static synchronized Quickstarted get() {
    if (shared == null) {
      Path base = Path.of("target/quickstart").toAbsolutePath();
      Folders.delete(base);
      Sandbox user = Sandbox.withCheckout(base);
      // With no settings of ours, only the checkout's POM can say what "hpc:" means.
      Stream<String> options =
          user.options().stream().filter(word -> word.equals("-B") || word.startsWith("-D"));
      shared =
          new Quickstarted(
              user, user.run(Stream.concat(Stream.of("scripts/quickstart"), options).toList()));
    }
    shared.run.succeeded();
    return shared;
  }
}
