package org.hpcsite.smoke.certificate;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.hpcsite.problem.HpcException;
import org.hpcsite.project.smoke.SmokeCase;
import org.hpcsite.smoke.verdict.Check;
import org.hpcsite.smoke.verdict.Finding;
import org.hpcsite.store.InstalledTree;

/**
 * Completes a certificate with what the store already knows, and writes it. The caller holds {@link
 * Certificates#lock}, so of two jobs that end together the second always sees the first.
 *
 * @param cases the smoke cases of the tree's hpc.yaml
 */
public record Issuer(Certificates certificates, List<SmokeCase> cases) {

  /** Returns the certificate as written. */
  public Certificate issue(Certificate draft) {
    Certificate certificate = withHistory(draft);
    if (AcrossBuilds.isSound(certificate)) {
      for (InstalledTree tree : certificates.store().installed(unreadable -> {})) {
        if (isSibling(tree, draft)) {
          certificate = comparedWith(tree, certificate);
        }
      }
    }
    certificates.write(certificate);
    return certificate;
  }

  private static boolean isSibling(InstalledTree tree, Certificate own) {
    return tree.name().name().equals(own.name())
        && !tree.name().equals(own.tree())
        && tree.manifest().source().digest().equals(own.build().source().digest());
  }

  private Certificate comparedWith(InstalledTree tree, Certificate own) {
    Certificate other;
    try {
      other =
          certificates.withdrawal(tree.name()).isPresent()
              ? null
              : certificates.read(tree.name()).orElse(null);
    } catch (HpcException unreadable) {
      Finding note =
          Check.ACROSS_BUILDS.noted(
              "not compared with " + tree.name() + ": " + unreadable.getMessage());
      return own.plus(List.of(note), List.of(), List.of());
    }
    if (other == null || !other.key().equals(tree.key()) || !AcrossBuilds.isSound(other)) {
      return own;
    }
    if (other.request().equals(own.request())) {
      // One command asked for both, so which of them ended first must not decide a verdict.
      certificates.write(compared(other, own));
    }
    return compared(own, other);
  }

  private Certificate compared(Certificate own, Certificate other) {
    List<Finding> findings = AcrossBuilds.compare(cases, own, other);
    if (findings.isEmpty()) {
      Finding note =
          Check.ACROSS_BUILDS.noted(
              "not compared with "
                  + other.tree()
                  + ": no value of both has a rule across backends");
      return own.plus(List.of(note), List.of(), List.of());
    }
    boolean agrees =
        findings.stream().noneMatch(finding -> finding.outcome() == Finding.Outcome.FAILED);
    return own.plus(
        findings,
        List.of(new Certificate.Peer(other.tree().toString(), other.key(), agrees)),
        List.of());
  }

  /** Carries the build's past along, so that a failure cannot be lost by not trying it again. */
  private Certificate withHistory(Certificate own) {
    Certificate last;
    try {
      last = certificates.read(own.tree()).filter(c -> c.key().equals(own.key())).orElse(null);
    } catch (HpcException unreadable) {
      return own.plus(
          List.of(),
          List.of(),
          List.of("unknown: the certificate before this one could not be read"));
    }
    if (last == null) {
      return own;
    }
    List<String> earlier = new ArrayList<>(last.earlier());
    last.objections().stream()
        .findFirst()
        .ifPresent(
            first ->
                earlier.add(
                    last.finished()
                        + " "
                        + last.verdict()
                        + ": "
                        + first.describe().lines().findFirst().orElse("")));
    List<Finding> untried =
        last.findings().stream()
            .filter(
                finding ->
                    finding.outcome() == Finding.Outcome.FAILED || finding.check() == Check.HISTORY)
            .flatMap(finding -> untried(finding, own).stream())
            .distinct()
            .toList();
    return own.plus(untried, List.of(), earlier);
  }

  /** Counts only hpc.yaml's own rank counts, so that a plain hpc:certify can always clear them. */
  private Optional<Finding> untried(Finding failure, Certificate own) {
    String name = failure.smokeCase();
    Integer ranks = failure.ranks();
    if (name == null || ranks == null) {
      return Optional.empty();
    }
    boolean declared =
        cases.stream()
            .anyMatch(c -> c.name().equals(name) && c.ranksOn(own.backend()).contains(ranks));
    boolean tried =
        own.runs().stream().anyMatch(run -> run.smokeCase().equals(name) && run.ranks() == ranks);
    return declared && !tried
        ? Optional.of(
            Check.HISTORY
                .inconclusive("this build failed here before, and this attempt did not run it")
                .inCase(name)
                .atRanks(ranks))
        : Optional.empty();
  }
}
