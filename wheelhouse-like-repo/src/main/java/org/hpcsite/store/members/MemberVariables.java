package org.hpcsite.store.members;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.hpcsite.store.TreeName;

/**
 * The variables by which a tree's module or env.sh tells a member's Maven which tree is loaded.
 * They carry the project's name, since the trees of several projects can be loaded at once.
 */
public final class MemberVariables {
  private MemberVariables() {}

  public static Map<String, String> of(TreeName tree) {
    return new TreeMap<>(
        Map.of(version(tree.name()), tree.version(), backend(tree.name()), tree.backend()));
  }

  /** Returns the variable that holds the folder of a project's loaded tree. */
  public static String tree(String project) {
    return prefix(project) + "TREE";
  }

  static String version(String project) {
    return prefix(project) + "VERSION";
  }

  static String backend(String project) {
    return prefix(project) + "BACKEND";
  }

  private static String prefix(String project) {
    return "HPC_" + project.toUpperCase(Locale.ROOT).replaceAll("[^A-Z0-9]", "_") + "_";
  }
}
