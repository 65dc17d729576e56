package org.hpcsite.it;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.hpcsite.store.Store;
import org.junit.jupiter.api.Assumptions;

/**
 * A sandbox in the hands of one of the system's unprivileged accounts. Each has a group of its own,
 * and is in {@value #GROUP} too.
 */
record Account(String name, String umask, Sandbox sandbox) {
  static final String GROUP = "users";

  private static final String ENTER =
      "umask \"$1\" && exec setpriv --reuid \"$0\" --regid \"$(id -g \"$0\")\" --groups "
          + GROUP
          + " \"${@:2}\"";

  private static Path copies;

  /** Gives a sandbox away. Its folder must lie in one that this test may open to all. */
  static Account of(String name, String umask, Sandbox sandbox) {
    if (!System.getProperty("user.name").equals("root")) {
      String why = "Not checked: what a second account can do in a store. That takes root.";
      System.err.println(why);
      Assumptions.abort(why);
    }
    sandbox.work = sandbox.base.resolve("work");
    sandbox.shell("cd .. && chown -R " + name + ": . && chmod 755 ..").succeeded();
    sandbox
        .environment
        .keySet()
        .removeIf(variable -> variable.matches("XDG_(CACHE|DATA)_HOME|TMPDIR"));
    sandbox.environment.put("HOME", sandbox.base.toString());
    sandbox.environment.put(
        "PATH", copies(sandbox) + "/maven/bin:" + sandbox.environment.get("PATH"));
    return new Account(name, umask, sandbox);
  }

  /** Root's Maven and local repository may be closed to others, so all accounts share a copy. */
  private static synchronized Path copies(Sandbox root) {
    if (copies == null) {
      Path folder = Caches.openFolder("maven");
      String copy =
          "cp -rL \"$1\" \"$0/maven\" && cp -r \"$2\" \"$0/repository\" && chmod -R a+rX \"$0\"";
      root.run(
              List.of(
                  "sh",
                  "-c",
                  copy,
                  folder.toString(),
                  System.getProperty("it.mavenHome"),
                  System.getProperty("it.localRepository")))
          .succeeded();
      copies = folder;
    }
    return copies;
  }

  Run mvn(Store store, String... arguments) {
    return run(maven(store, arguments));
  }

  List<String> maven(Store store, String... arguments) {
    String repository = "-Dmaven.repo.local=" + copies(sandbox).resolve("repository");
    return sandbox.maven(arguments).stream()
        .map(word -> word.startsWith("-Dhpc.root=") ? "-Dhpc.root=" + store.root() : word)
        .map(word -> word.startsWith("-Dmaven.repo.local=") ? repository : word)
        .toList();
  }

  Run run(List<String> words) {
    return sandbox.run(words(words));
  }

  /** Returns the command that runs another as this account. */
  List<String> words(List<String> command) {
    return Stream.concat(Stream.of("bash", "-c", ENTER, name, umask), command.stream()).toList();
  }
}
