package org.hpcsite.smoke.rules;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.hpcsite.project.smoke.NumbersRule;
import org.hpcsite.project.smoke.SmokeCase;
import org.hpcsite.project.smoke.Tolerance;
import org.hpcsite.project.smoke.ValueRule;
import org.hpcsite.smoke.values.Comparison;
import org.hpcsite.smoke.values.MissingValue;
import org.hpcsite.smoke.values.Numbers;
import org.hpcsite.smoke.values.RunOutput;
import org.hpcsite.smoke.verdict.Check;
import org.hpcsite.smoke.verdict.Finding;

/**
 * The values of one run, and what each rule that needs no second run found.
 *
 * @param values those that are present and not a NaN
 * @param rankValues the same, for the values that each rank gives
 */
public record Readings(
    Map<String, String> values, Map<String, List<String>> rankValues, List<Finding> findings) {

  /** Those of a run that did not end well: nothing that it printed counts. */
  public static final Readings NONE = new Readings(Map.of(), Map.of(), List.of());

  public static Readings of(SmokeCase smokeCase, Setting setting, RunOutput output) {
    Readings readings =
        new Readings(new LinkedHashMap<>(), new LinkedHashMap<>(), new ArrayList<>());
    try {
      readings.takeAll(smokeCase, setting, output);
    } catch (StackOverflowError e) {
      // Java's matcher recurses for each repeat of a group that has alternatives.
      readings.findings.add(
          Check.VALUE
              .inconclusive(
                  "a pattern repeats a group too often for output this long. Write (?s).* for (.|\\n)*, and [ab]* for (a|b)*")
              .ofValue("patterns"));
    }
    return readings;
  }

  private void takeAll(SmokeCase smokeCase, Setting setting, RunOutput output) {
    for (ValueRule rule : smokeCase.values().values()) {
      List<Finding> found;
      try {
        found = take(rule, setting, output.read(smokeCase, rule));
      } catch (MissingValue e) {
        found = List.of(Check.VALUE.failed("no value: " + e.getMessage()));
      }
      found.forEach(finding -> findings.add(finding.ofValue(rule.name())));
    }
    for (String pattern : smokeCase.prints()) {
      findings.add(
          Pattern.compile(pattern, Pattern.MULTILINE).matcher(output.printed()).find()
              ? Check.KNOWN_ANSWER.passed("the output holds " + pattern)
              : Check.KNOWN_ANSWER.failed(
                  "expected output that holds " + pattern + "; found none in " + output.log()));
    }
    NumbersRule numbers = smokeCase.numbers();
    if (numbers != null) {
      findings.addAll(NumberAgreement.read(numbers, output.printed(), setting.ranks(), values));
    }
  }

  private List<Finding> take(ValueRule rule, Setting setting, List<String> texts) {
    Optional<String> notFinite = texts.stream().filter(Numbers::notFinite).findFirst();
    if (notFinite.isPresent()) {
      return List.of(Check.VALUE.failed(notFinite.get() + " is not a finite number"));
    }
    if (rule.matches() == ValueRule.Matches.EACH) {
      rankValues.put(rule.name(), texts);
    } else {
      values.put(rule.name(), texts.get(0));
    }
    return texts.stream().distinct().flatMap(text -> judge(rule, setting, text).stream()).toList();
  }

  private static List<Finding> judge(ValueRule rule, Setting setting, String text) {
    List<Finding> found = new ArrayList<>();
    String expect = rule.expect();
    if (expect != null) {
      found.add(knownAnswer(new Comparison(setting.fill(expect), text), rule.within()));
    }
    Double min = rule.min();
    if (min != null) {
      found.add(limit(Check.BOUNDS, text, "at least " + min, number -> number >= min));
    }
    Double max = rule.max();
    if (max != null) {
      found.add(limit(Check.BOUNDS, text, "at most " + max, number -> number <= max));
    }
    String target = setting.site() + "/" + setting.backend();
    Double floor = rule.floor().get(target);
    if (floor != null) {
      found.add(
          limit(
              Check.FLOOR, text, "at least " + floor + " on " + target, number -> number >= floor));
    }
    return found;
  }

  private static Finding knownAnswer(Comparison comparison, Tolerance within) {
    String message =
        "expected "
            + comparison.reference()
            + " "
            + within.describe()
            + "; found "
            + comparison.value();
    boolean passed = comparison.within(within);
    String detailed = passed && within.exact() ? message : message + ": " + comparison.distance();
    return passed ? Check.KNOWN_ANSWER.passed(detailed) : Check.KNOWN_ANSWER.failed(detailed);
  }

  private static Finding limit(Check check, String text, String expected, Predicate<Double> holds) {
    String message = "expected " + expected + "; found " + text;
    Optional<Double> number = Numbers.parse(text).map(BigDecimal::doubleValue);
    if (number.isEmpty()) {
      return check.failed(message + ", which is not a number");
    }
    return holds.test(number.get()) ? check.passed(message) : check.failed(message);
  }
}
