package org.hpcsite.it;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.hpcsite.files.Folders;

/** A copy of this checkout in which scripts/quickstart has run, once for all tests that ask. */
record Quickstarted(Sandbox user, Run run) {
  private static Quickstarted shared;

  static synchronized Quickstarted get() {
    if (shared == null) {
      Sandbox user = Sandbox.withCheckout(openFolder());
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

  /** Other accounts read this store, and the checkout may lie in a home that is closed to them. */
  private static Path openFolder() {
    try {
      Path folder = Files.createTempDirectory("quickstart");
      Runtime.getRuntime().addShutdownHook(new Thread(() -> Folders.delete(folder)));
      return Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
