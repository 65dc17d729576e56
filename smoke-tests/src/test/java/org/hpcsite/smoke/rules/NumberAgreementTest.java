package org.hpcsite.smoke.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.hpcsite.files.AtomicFiles;
import org.hpcsite.project.smoke.SmokeCase;
import org.hpcsite.site.Recipes;
import org.hpcsite.smoke.Cases;
import org.hpcsite.smoke.values.PrintedNumbers;
import org.hpcsite.smoke.values.RunOutput;
import org.hpcsite.smoke.verdict.Finding;
import org.hpcsite.smoke.verdict.Verdict;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NumberAgreementTest {
  private static final String RULE = "numbers: {agree: {relative: 1.0e-9}, negligible: 1.0e-12}";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          energy=1.25 ranks=4 time=0.31                               | {energy=1.25}
          pi is approximately 3.14, Error is 8.3E-10                  | {pi is approximately=3.14, error is=8.3E-10}
          Using 4 MPI processes pi = 3.14 in 0.02 s                   | {pi=3.14}
          Result on 4 ranks: -2.5.                                    | {result on=-2.5}
          ' sum   1.0000D+02  0.1-101 0x1.8p2'                        | {sum=1.0000D+02, sum[2]=0.1-101, sum[3]=0x1.8p2}
          k=7 (1200 cells/s, 12.5ms, wallTime 3)                      | {k=7}
          process grid 2 x 2, cells per rank = 250, mass 9            | {mass=9}
          heat 1.2.3 on node07 x86_64 at Fri Dec 25 16:19:57 2026     | {}
          Hello from rank 2 of 4                                      | {}
          [node1:4242] 3 more messages                                | {}
          inf-norm = -nan                                             | {inf norm=-nan}
          """)
  void readsResultsAndLeavesWhatVariesWithTheRanksOrTheMachine(String line, String numbers) {
    assertThat(PrintedNumbers.in(line, 4, List.of())).hasToString(numbers);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          e=1.25 took 2 s          | e=1.2500000000001 took 0.7 s | CERTIFIED    | #e
          size=1 e=3               | size=4 e=3                   | CERTIFIED    | : #e
          e=3                      | e=3;e=3;e=3;e=3              | CERTIFIED    | #e
          e=3 residual=1e-16       | e=3 residual=4e-16           | CERTIFIED    | : #e
          e=1.25                   | e=1.26                       | FAILED       | found 1.25 there and 1.26 here
          e=3                      | e=3;e=4                      | FAILED       | only at np=4
          n=9;e=3                  | n=9                          | FAILED       | only at np=1
          n=9 e=nan                | n=9 e=nan                    | FAILED       | not a finite number
          rank 0 of 1              | rank 0 of 4;rank 1 of 4      | INCONCLUSIVE | printed no result
          size=1 residual=1e-16    | size=4 residual=1e-16        | INCONCLUSIVE | printed no result
          """)
  void onlyResultsThatAgreeCertify(String one, String four, Verdict verdict, String message) {
    List<Finding> findings = judge(RULE, one, four);

    assertThat(Verdict.of(findings)).isEqualTo(verdict);
    assertThat(findings).anyMatch(finding -> finding.describe().contains(message));
  }

  @Test
  void ignoredTextIsNotCompared() {
    String rule = "numbers: {agree: exact, ignore: 'seed=\\d+'}";

    assertThat(Verdict.of(judge(rule, "seed=7 e=3", "seed=8 e=3"))).isEqualTo(Verdict.CERTIFIED);
    assertThat(Verdict.of(judge(rule, "seed=7 e=3", "seed=8 e=2"))).isEqualTo(Verdict.FAILED);
  }

  @Test
  void theEndOfALongOutputIsCompared() {
    String steps = IntStream.range(5, 900).mapToObj(i -> "e=" + i).collect(Collectors.joining(";"));

    assertThat(Verdict.of(judge(RULE, steps + ";e=.5", steps + ";e=.5")))
        .isEqualTo(Verdict.CERTIFIED);
    assertThat(Verdict.of(judge(RULE, steps + ";e=.5", steps + ";e=.6"))).isEqualTo(Verdict.FAILED);
  }

  @Test
  void aLongOutputMayHaveLinesOfItsOwnOnMoreRanksAsAShortOneMay() {
    String steps = IntStream.range(5, 900).mapToObj(i -> "e=" + i).collect(Collectors.joining(";"));

    assertThat(Verdict.of(judge(RULE, steps, steps + ";halos 12"))).isEqualTo(Verdict.CERTIFIED);
    assertThat(Verdict.of(judge(RULE, steps + ";n=7", steps + ";halos 12")))
        .isEqualTo(Verdict.FAILED);
    assertThat(Verdict.of(judge(RULE, "n=7", steps))).isEqualTo(Verdict.FAILED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "prints: 'start(.|\\n)*done'",
        "numbers: {agree: exact, ignore: 'x(x|y)*'}",
        "values: {e: {pattern: 'start(?:.|\\n)*(done)', agree: exact}}"
      })
  void aPatternThatOverflowsTheStackIsAFindingAndNoCrash(String rule) {
    String output = "start;" + "x".repeat(100_000) + ";done";

    assertThat(judge(rule, output, output))
        .anyMatch(finding -> finding.objects() && finding.message().contains("(?s).*"));
  }

  @Test
  void everyRunMustPrintWhatTheCaseExpects() {
    assertThat(Verdict.of(judge("prints: ^PASSED", "a;PASSED", "PASSED")))
        .isEqualTo(Verdict.CERTIFIED);
    assertThat(Verdict.of(judge("prints: ^PASSED", "PASSED", "not PASSED")))
        .isEqualTo(Verdict.FAILED);
  }

  @Test
  void aRuleThatCannotFailIsRefused() {
    assertThatThrownBy(() -> smokeCase("prints: '.*'")).hasMessageContaining("no text");
    assertThatThrownBy(() -> smokeCase("numbers: {agree: none}"))
        .hasMessageContaining("cannot be none");
    assertThat(
            Suite.of(List.of(smokeCase(RULE)), "cpu", List.of(4))
                .review(Recipes.builtIn("local").target("cpu")))
        .anyMatch(finding -> finding.objects() && finding.describe().contains("no comparison"));
  }

  private SmokeCase smokeCase(String rule) {
    return Cases.all(folder, "[{name: c, command: [heat], ranks: [1, 4], " + rule + "}]").get(0);
  }

  /** Judges what one and four ranks printed, with ; for a line break. */
  private List<Finding> judge(String rule, String one, String four) {
    SmokeCase smokeCase = smokeCase(rule);
    List<Finding> findings = new ArrayList<>();
    List<Run> runs = new ArrayList<>();
    for (int ranks : List.of(1, 4)) {
      Path log = folder.resolve("log");
      AtomicFiles.write(log, (ranks == 1 ? one : four).replace(';', '\n'));
      Readings readings =
          Readings.of(
              smokeCase,
              new Setting("local", "cpu", "none", "/tree", ranks, 1),
              new RunOutput(folder, log, ranks));
      findings.addAll(readings.findings());
      runs.add(
          new Run("c", ranks, 1, false, "heat", 0, readings.values(), Map.of(), List.of(), ""));
    }
    findings.addAll(AcrossRanks.compare(smokeCase, runs, ranks -> runs.get(1)));
    Suite.silence(findings).ifPresent(findings::add);
    return findings;
  }
}
