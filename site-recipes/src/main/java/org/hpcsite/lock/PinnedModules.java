package org.hpcsite.lock;

import java.util.List;

/**
 * What a recipe's modules resolved to.
 *
 * @param system "lmod" or "environment-modules"
 * @param init the script that defines {@code module} in bash
 * @param folders the entries of MODULEPATH that the first modules came from
 * @param requested the recipe's modules, in its order
 * @param loaded all that those bring, in the order of loading
 */
public record PinnedModules(
    String system,
    String init,
    List<String> folders,
    List<Request> requested,
    List<Loaded> loaded) {

  /** A module as the recipe names it, and the full name of the one that this loaded. */
  public record Request(String name, String resolved) {}

  /** A loaded module, and the checksum of its modulefile without comments and blank lines. */
  public record Loaded(String name, String sha256) {}
}
