package org.hpcsite.smoke.rules;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.hpcsite.project.smoke.NumbersRule;
import org.hpcsite.project.smoke.Tolerance;
import org.hpcsite.smoke.values.Comparison;
import org.hpcsite.smoke.values.Numbers;
import org.hpcsite.smoke.values.PrintedNumbers;
import org.hpcsite.smoke.verdict.Check;
import org.hpcsite.smoke.verdict.Finding;

/** Holds all the numbers that two runs printed to one {@link NumbersRule}. */
public final class NumberAgreement {
  /** Starts the name of a printed number among a run's values. */
  static final String MARK = "#";

  private static final int MOST_KEPT = 200;
  private static final int MOST_NAMED = 8;

  private NumberAgreement() {}

  /** Adds a run's numbers to its values. Of a long output it keeps the end, where the answer is. */
  static List<Finding> read(
      NumbersRule rule, String output, int ranks, Map<String, String> values) {
    Map<String, String> numbers = PrintedNumbers.in(output, ranks, rule.ignore());
    numbers.entrySet().stream()
        .skip(Math.max(0, numbers.size() - MOST_KEPT))
        .forEach(number -> values.put(MARK + number.getKey(), number.getValue()));
    return numbers.entrySet().stream()
        .filter(number -> Numbers.notFinite(number.getValue()))
        .limit(1)
        .map(
            number ->
                Check.VALUE
                    .failed(number.getValue() + " is not a finite number")
                    .ofValue(MARK + number.getKey()))
        .toList();
  }

  /** Requires each number of the run with fewer ranks in the other, and no more of its label. */
  static Finding acrossRanks(NumbersRule rule, Run reference, Run run) {
    String there = "np=" + reference.ranks();
    Predicate<String> lacks = name -> !run.values().containsKey(name);
    // Only the end of a long output is kept, and lines of the run's own move where that starts.
    boolean startsLater = names(run).count() == MOST_KEPT && !names(reference).allMatch(lacks);
    Optional<String> missing =
        names(reference)
            .dropWhile(name -> startsLater && lacks.test(name))
            .filter(lacks)
            .findFirst();
    Optional<String> extra =
        names(run)
            .filter(name -> !reference.values().containsKey(name))
            .filter(
                name -> names(reference).map(NumberAgreement::label).anyMatch(label(name)::equals))
            .findFirst();
    if (missing.isPresent() || extra.isPresent()) {
      return Check.ACROSS_RANKS
          .failed(
              "expected the same numbers as at "
                  + there
                  + "; found this one only at "
                  + (missing.isPresent() ? there : "np=" + run.ranks())
                  + ". If that is meant, add a pattern for it to numbers.ignore.")
          .ofValue(missing.or(() -> extra).orElseThrow());
    }
    return compare(Check.ACROSS_RANKS, rule, reference, there, run);
  }

  /**
   * Compares the numbers that both runs printed. It only notes it if there are none.
   *
   * @param there what to call the reference
   */
  public static Finding compare(
      Check check, NumbersRule rule, Run reference, String there, Run run) {
    List<String> checked = new ArrayList<>();
    for (String name : names(reference).filter(run.values()::containsKey).toList()) {
      Comparison pair =
          new Comparison(
              requireNonNull(reference.values().get(name)), requireNonNull(run.values().get(name)));
      if (pair.reference().equals(String.valueOf(reference.ranks()))
          && pair.value().equals(String.valueOf(run.ranks()))) {
        continue;
      }
      if (!pair.within(rule.agree())
          && !pair.within(new Tolerance(false, null, null, rule.negligible()))) {
        return check
            .failed(
                "expected to agree with %s %s; found %s there and %s here: %s. If it may differ, add a pattern for it to numbers.ignore."
                    .formatted(
                        there,
                        rule.agree().describe(),
                        pair.reference(),
                        pair.value(),
                        pair.distance()))
            .ofValue(name);
      }
      // Round-off that agrees with round-off shows nothing.
      double size = Numbers.parse(pair.reference()).map(n -> n.abs().doubleValue()).orElse(0.0);
      if (size == 0 || size > rule.negligible()) {
        checked.add(name);
      }
    }
    if (checked.isEmpty()) {
      return check.noted("it printed no result to compare with " + there);
    }
    return check.passed(
        "these agree with " + there + " " + rule.agree().describe() + ": " + abridged(checked));
  }

  /** Joins the last few items. */
  static String abridged(List<String> items) {
    int hidden = Math.max(0, items.size() - MOST_NAMED);
    return (hidden == 0 ? "" : hidden + " numbers, then ")
        + String.join(", ", items.subList(hidden, items.size()));
  }

  private static Stream<String> names(Run run) {
    return run.values().keySet().stream().filter(name -> name.startsWith(MARK));
  }

  private static String label(String name) {
    return name.replaceFirst("\\[\\d+]$", "");
  }
}
