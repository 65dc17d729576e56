package org.hpcsite.store.members;

import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.hpcsite.store.Manifest;

/**
 * Orders a project's trees by how well they suit a member who has loaded none: a release before a
 * development build, then the backend that runs anywhere, the higher release and the later install.
 */
final class DefaultTree {
  static final Comparator<Manifest> PREFERENCE =
      Comparator.comparing((Manifest tree) -> tree.source().isRelease())
          .thenComparing(tree -> tree.tree().backend().equals("cpu"))
          .thenComparing(
              tree -> tree.source().isRelease() ? tree.tree().version() : "",
              DefaultTree::compareVersions)
          .thenComparing(Manifest::installed)
          .thenComparing(tree -> tree.tree().toString());

  /** Dots are dropped and dashes kept, so that the revision 1.0-2 comes before 1.0.1. */
  private static final Pattern PART = Pattern.compile("-?[0-9]+|[A-Za-z]+");

  private DefaultTree() {}

  /** Gives 1.9, 1.10-rc1, 1.10, 1.10-2, 1.10.1. */
  static int compareVersions(String first, String second) {
    List<String> left = parts(first);
    List<String> right = parts(second);
    for (int i = 0; i < Math.max(left.size(), right.size()); i++) {
      String a = i < left.size() ? left.get(i) : "";
      String b = i < right.size() ? right.get(i) : "";
      int order = Integer.compare(rank(a), rank(b));
      if (order == 0) {
        order =
            rank(a) > 1
                ? new BigInteger(a).abs().compareTo(new BigInteger(b).abs())
                : a.compareTo(b);
      }
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  /** A word such as rc comes before the version's end, then a revision, then a further number. */
  private static int rank(String part) {
    if (part.isEmpty()) {
      return 1;
    }
    if (Character.isLetter(part.charAt(0))) {
      return 0;
    }
    return part.startsWith("-") ? 2 : 3;
  }

  private static List<String> parts(String version) {
    return PART.matcher(version).results().map(found -> found.group()).toList();
  }
}
