package org.hpcsite.smoke.rules;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.hpcsite.project.smoke.NumbersRule;
import org.hpcsite.project.smoke.SmokeCase;
import org.hpcsite.project.smoke.ValueRule;
import org.hpcsite.smoke.values.Comparison;
import org.hpcsite.smoke.verdict.Check;
import org.hpcsite.smoke.verdict.Finding;
import org.jspecify.annotations.Nullable;

/** Compares each run of a case with the one that has fewest ranks. */
public final class AcrossRanks {
  private final IntFunction<Run> runAgain;
  private @Nullable Run repeated;

  private AcrossRanks(IntFunction<Run> runAgain) {
    this.runAgain = runAgain;
  }

  /**
   * Returns a finding for each value and rank count compared.
   *
   * @param runs in ascending order of ranks
   * @param runAgain repeats a rank count; called once at most, on the first mismatch
   */
  public static List<Finding> compare(
      SmokeCase smokeCase, List<Run> runs, IntFunction<Run> runAgain) {
    AcrossRanks comparer = new AcrossRanks(runAgain);
    List<Finding> findings = new ArrayList<>();
    for (ValueRule rule : smokeCase.values().values()) {
      List<Run> having =
          runs.stream().filter(run -> run.values().containsKey(rule.name())).toList();
      for (int i = 1; rule.agree().compares() && i < having.size(); i++) {
        Run run = having.get(i);
        findings.add(
            comparer
                .pair(rule, having.get(0), run, having)
                .inCase(smokeCase.name())
                .atRanks(run.ranks())
                .ofValue(rule.name()));
      }
    }
    NumbersRule numbers = smokeCase.numbers();
    for (int i = 1; numbers != null && i < runs.size(); i++) {
      findings.add(
          NumberAgreement.acrossRanks(numbers, runs.get(0), runs.get(i))
              .inCase(smokeCase.name())
              .atRanks(runs.get(i).ranks()));
    }
    return findings;
  }

  private Finding pair(ValueRule rule, Run reference, Run run, List<Run> runs) {
    Comparison comparison = new Comparison(value(reference, rule), value(run, rule));
    String rules = "agree with np=" + reference.ranks() + " " + rule.agree().describe();
    if (comparison.within(rule.agree())) {
      return Check.ACROSS_RANKS.passed("the values " + rules);
    }
    if (repeated == null) {
      repeated = runAgain.apply(run.ranks());
    }
    return Check.ACROSS_RANKS.failed(
        "expected to "
            + rules
            + "; found "
            + comparison.reference()
            + " at np="
            + reference.ranks()
            + " and "
            + comparison.value()
            + " at np="
            + run.ranks()
            + ": "
            + comparison.distance()
            + ". "
            + cause(rule, repeated, runs));
  }

  private static String cause(ValueRule rule, Run again, List<Run> runs) {
    String second = again.values().get(rule.name());
    Optional<Run> first = runs.stream().filter(run -> run.ranks() == again.ranks()).findFirst();
    String repeat = "A repeat of np=" + again.ranks();
    if (second == null || first.isEmpty()) {
      return repeat + " gave no second value, so the cause is unknown.";
    }
    Comparison twice = new Comparison(value(first.get(), rule), second);
    return twice.within(rule.agree())
        ? repeat + " gave " + second + " again, so the difference comes from the decomposition."
        : repeat + " gave " + second + ", so this is run-to-run noise.";
  }

  private static String value(Run run, ValueRule rule) {
    return requireNonNull(run.values().get(rule.name()));
  }
}
