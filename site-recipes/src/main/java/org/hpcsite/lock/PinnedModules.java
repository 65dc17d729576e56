package org.hpcsite.lock;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a recipe's modules resolved to.
 *
 * @param system "lmod" or "environment-modules"
 * @param init the script that defines {@code module} in bash
 * @param folders the entries of MODULEPATH that the first modules came from
 * @param requested the recipe's modules in its order, then the packages'
 * @param loaded all that those bring, in the order of loading
 */
public record PinnedModules(
    String system,
    String init,
    List<String> folders,
    List<Request> requested,
    List<Loaded> loaded) {

  /**
   * A module as it was asked for, and the full name of the one that this loaded.
   *
   * @param neededBy the package that asks for it, unless the recipe does
   */
  public record Request(String name, String resolved, @Nullable String neededBy) {}

  /** A loaded module, and the checksum of its modulefile without comments and blank lines. */
  public record Loaded(String name, String sha256) {}
}
