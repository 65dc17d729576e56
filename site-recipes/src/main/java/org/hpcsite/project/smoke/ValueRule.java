package org.hpcsite.project.smoke;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One value of a smoke case, and all that it must satisfy. With no rule it is only recorded, but
 * must still be there and not be a NaN.
 *
 * @param agree the rule across rank counts
 * @param acrossBackends the rule across backends and revisions; hpc.yaml defaults it to {@code
 *     agree}
 * @param expect the known answer, in which {@code {ranks}}, {@code {threads}}, {@code {backend}}
 *     and {@code {device}} are replaced
 * @param within the distance allowed from the known answer
 * @param floor the least value for each {@code SITE/BACKEND}
 */
public record ValueRule(
    String name,
    ValueSource source,
    Tolerance agree,
    Tolerance acrossBackends,
    @Nullable String expect,
    Tolerance within,
    @Nullable Double min,
    @Nullable Double max,
    Map<String, Double> floor) {

  public ValueRule {
    floor = Map.copyOf(floor);
  }

  /** What makes this rule meaningless, a sentence each; empty when it is sound. */
  public List<String> mistakes() {
    List<String> mistakes = new ArrayList<>(source.mistakes());
    if (expect == null && !within.equals(Tolerance.EXACT)) {
      mistakes.add("within needs expect, the known answer");
    }
    if (!within.compares()) {
      mistakes.add("within cannot be none: remove expect instead");
    }
    if (min != null && max != null && min > max) {
      mistakes.add("min " + min + " is above max " + max);
    }
    if (source.matches() == ValueSource.Matches.PER_RANK
        && (agree.compares() || acrossBackends.compares())) {
      mistakes.add("a perRank value cannot be compared between runs: use expect, min or max");
    }
    floor.keySet().stream()
        .filter(key -> !key.matches("[^/\\s]+/[^/\\s]+"))
        .sorted()
        .forEach(key -> mistakes.add("a floor is named SITE/BACKEND; found " + key));
    return mistakes;
  }
}
