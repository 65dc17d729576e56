package org.hpcsite.store.modules;

import java.util.Optional;
import org.hpcsite.store.InstalledTree;
import org.hpcsite.store.TreeName;

/**
 * A tree as members are offered it.
 *
 * @param doubt why it cannot be relied on, or an empty text for a certified release
 */
public record Offer(InstalledTree tree, String doubt, boolean withdrawn) {
  private static final int LONGEST_DOUBT = 400;

  /** Returns the module's name after the slash. */
  static String version(TreeName tree) {
    return tree.version() + "-" + tree.backend();
  }

  String module() {
    return tree.name().name() + "/" + version(tree.name());
  }

  /** The doubt may quote a program's output, and that must not steer a member's terminal. */
  Optional<String> warning() {
    String shown =
        doubt
            .codePoints()
            .limit(LONGEST_DOUBT)
            .map(c -> Character.isISOControl(c) ? ' ' : c)
            .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
            .toString();
    return doubt.isEmpty()
        ? Optional.empty()
        : Optional.of("warning: " + module() + " is " + shown);
  }
}
