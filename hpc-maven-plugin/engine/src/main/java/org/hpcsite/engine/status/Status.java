package org.hpcsite.engine.status;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.hpcsite.engine.certify.LiveStandings;
import org.hpcsite.engine.certify.TreeFilter;
import org.hpcsite.engine.console.Console;
import org.hpcsite.engine.install.InstallPlan;
import org.hpcsite.engine.request.SiteSession;
import org.hpcsite.engine.tracking.JobStatus;
import org.hpcsite.engine.tracking.Jobs;
import org.hpcsite.engine.tracking.Outcome;
import org.hpcsite.smoke.certificate.Certificate;
import org.hpcsite.smoke.certificate.Standing;
import org.hpcsite.store.Store;

/** The body of {@code hpc:status}: a line for each version and backend. */
public final class Status {
  private static final String QUEUED = "queued";

  private record Row(String state, String detail) {}

  private Status() {}

  public static void run(SiteSession session, Console console) {
    // Jobs first: one that ends meanwhile then shows as queued, and never as lost.
    TreeFilter filter = new TreeFilter(session.request());
    Map<String, List<JobStatus>> jobs =
        new Jobs(session.store().jobs(), console)
            .list().stream()
                .filter(job -> filter.accepts(job.job().description()))
                .collect(Collectors.groupingBy(job -> job.job().description().tree()));
    Map<String, Row> rows = new TreeMap<>();
    for (Standing standing : LiveStandings.of(session, console)) {
      String tree = standing.tree().name().toString();
      rows.put(tree, installed(standing, jobs.getOrDefault(tree, List.of())));
    }
    jobs.forEach((tree, own) -> absent(own).ifPresent(row -> rows.putIfAbsent(tree, row)));
    print(session.store(), rows, console);
  }

  private static Row installed(Standing standing, List<JobStatus> jobs) {
    Optional<String> active = active(jobs);
    if (active.isPresent()) {
      return new Row(QUEUED, active.get() + "\nuntil then, " + standing.state());
    }
    List<String> details = new ArrayList<>();
    Certificate certificate = standing.certificate();
    if (standing.state() == Standing.State.CERTIFIED && certificate != null) {
      String job = certificate.machine().certifyJob();
      details.add(
          certificate.finished().replaceFirst("T(.{5}).*", " $1 UTC")
              + (job == null ? "" : ", job " + job));
    }
    details.add(standing.reason());
    Instant known =
        Instant.parse(
            certificate == null ? standing.tree().manifest().installed() : certificate.finished());
    lastFailure(jobs)
        .filter(outcome -> outcome.job().submitted().isAfter(known))
        .ifPresent(outcome -> details.add("since then, " + failure(outcome)));
    return new Row(standing.state().toString(), String.join("\n", details).strip());
  }

  /** A tree that is not installed shows only while a job is at it, or if its install failed. */
  private static Optional<Row> absent(List<JobStatus> jobs) {
    List<JobStatus> installs =
        jobs.stream()
            .filter(job -> job.job().description().kind().equals(InstallPlan.KIND))
            .toList();
    return active(jobs)
        .map(detail -> new Row(QUEUED, detail))
        .or(
            () ->
                lastFailure(installs)
                    .map(
                        outcome ->
                            new Row(
                                Standing.State.FAILED.toString(),
                                "not installed: " + failure(outcome))));
  }

  private static Optional<String> active(List<JobStatus> jobs) {
    return jobs.stream()
        .filter(JobStatus::isActive)
        .map(job -> job.job().title() + " is " + job.summary())
        .reduce((a, b) -> a + "\n" + b);
  }

  private static Optional<Outcome> lastFailure(List<JobStatus> jobs) {
    return jobs.stream()
        .reduce((earlier, later) -> later)
        .flatMap(JobStatus::outcome)
        .filter(outcome -> !outcome.succeeded());
  }

  private static String failure(Outcome outcome) {
    return outcome.result() == null
        ? outcome.message()
        : outcome.job().title()
            + " "
            + outcome.summary()
            + ": "
            + outcome.message().lines().findFirst().orElse("")
            + "\nLog: "
            + outcome.job().log();
  }

  private static void print(Store store, Map<String, Row> rows, Console console) {
    if (rows.isEmpty()) {
      console.info(store.root() + " has no such tree, installed or queued. Run mvn hpc:install.");
      return;
    }
    int treeWidth = rows.keySet().stream().mapToInt(String::length).max().orElseThrow();
    int stateWidth =
        rows.values().stream().mapToInt(row -> row.state().length()).max().orElseThrow();
    String format = "%-" + treeWidth + "s  %-" + stateWidth + "s  %s";
    console.info("Store: " + store.root());
    rows.forEach(
        (tree, row) -> {
          List<String> lines = row.detail().lines().toList();
          console.info(
              String.format(
                      Locale.ROOT, format, tree, row.state(), lines.isEmpty() ? "" : lines.get(0))
                  .stripTrailing());
          lines.stream().skip(1).forEach(line -> console.info("    " + line));
        });
  }
}
