package org.hpcsite.it;

import java.util.stream.Stream;

/** A copy of this checkout in which scripts/quickstart has run, once for all tests that ask. */
record Quickstarted(Sandbox user, Run run) {
  private static Quickstarted shared;

  static synchronized Quickstarted get() {
    if (shared == null) {
      Sandbox user = Sandbox.withCheckout(Caches.openFolder("quickstart")).withOwnRepository();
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
