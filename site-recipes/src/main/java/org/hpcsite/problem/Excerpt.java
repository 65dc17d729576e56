package org.hpcsite.problem;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Keeps a message short where its list may be long. */
public final class Excerpt {
  private Excerpt() {}

  /** Returns the first {@code most} items, and then one that counts the rest: "and 3 more". */
  public static List<String> of(Collection<String> items, int most) {
    int more = items.size() - most;
    return Stream.concat(
            items.stream().limit(most),
            more > 0 ? Stream.of("and " + more + " more") : Stream.empty())
        .toList();
  }
}
