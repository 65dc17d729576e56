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

  /** Root's home is closed to others, so the account sees Maven and its repository elsewhere. */
  private static final String ENTER =
      """
      mount --bind "$1" "$HOME/maven" && mount --bind "$2" "$HOME/repository" && umask "$3" &&
        exec setpriv --reuid "$0" --regid "$(id -g "$0")" --groups "$4" "${@:5}"
      """;

  /** Gives a sandbox away. Its folder must lie in one that this test may open to all. */
  static Account of(String name, String umask, Sandbox sandbox) {
    if (!System.getProperty("user.name").equals("root")) {
      String why =
          "NOT CHECKED: what a second account can do in a store. Only root can switch accounts.";
      System.err.println(why);
      Assumptions.abort(why);
    }
    Path home = sandbox.base;
    sandbox.work = home.resolve("work");
    sandbox
        .shell("cd .. && mkdir maven repository && chown -R " + name + ": . && chmod 755 ..")
        .succeeded();
    sandbox
        .environment
        .keySet()
        .removeIf(variable -> variable.matches("XDG_(CACHE|DATA)_HOME|TMPDIR"));
    sandbox.environment.put("HOME", home.toString());
    sandbox.environment.put("PATH", home + "/maven/bin:" + sandbox.environment.get("PATH"));
    return new Account(name, umask, sandbox);
  }

  Run mvn(Store store, String... arguments) {
    return run(
        sandbox.maven(arguments).stream()
            .map(word -> word.startsWith("-Dhpc.root=") ? "-Dhpc.root=" + store.root() : word)
            .map(
                word ->
                    word.startsWith("-Dmaven.repo.local=")
                        ? "-Dmaven.repo.local=" + sandbox.base.resolve("repository")
                        : word)
            .toList());
  }

  Run run(List<String> words) {
    List<String> enter =
        List.of(
            "unshare",
            "--mount",
            "bash",
            "-c",
            ENTER,
            name,
            System.getProperty("it.mavenHome"),
            System.getProperty("it.localRepository"),
            umask,
            GROUP);
    return sandbox.run(Stream.concat(enter.stream(), words.stream()).toList());
  }
}
