package org.hpcsite.engine.run;

import java.util.List;
import java.util.stream.Stream;
import org.hpcsite.engine.certify.LiveStandings;
import org.hpcsite.engine.console.Console;
import org.hpcsite.engine.process.Command;
import org.hpcsite.engine.process.Completion;
import org.hpcsite.engine.process.Processes;
import org.hpcsite.engine.request.SiteSession;
import org.hpcsite.engine.request.UserFolders;
import org.hpcsite.engine.tracking.Job;
import org.hpcsite.files.Folders;
import org.hpcsite.problem.HpcException;
import org.hpcsite.problem.Suggestions;
import org.hpcsite.site.Profiler;
import org.hpcsite.smoke.certificate.Standing;

/** What is worth knowing before a run costs queue time. */
final class Preflight {
  private Preflight() {}

  /** Warns of a tree that is not certified, and refuses a program that the job would not find. */
  static void check(SiteSession session, RunPlan plan, Console console) {
    Job install = plan.tree().pendingInstall();
    if (install != null) {
      if (plan.options().interactive() || plan.options().script() != null) {
        throw new HpcException(
            plan.tree().name()
                + " is not installed yet. Wait for "
                + install.title()
                + ", then run this again.");
      }
      warn(plan, install.title() + " is still to build it, and this run waits for that", console);
      return;
    }
    for (Standing standing :
        LiveStandings.of(session, tree -> tree.key().equals(plan.tree().key()), console)) {
      if (standing.state() != Standing.State.CERTIFIED) {
        warn(plan, "its state is " + standing.describe().replaceFirst("\\.$", ""), console);
      }
    }
    // A script may be written before its program, or for another folder.
    if (plan.options().script() == null) {
      requirePrograms(plan);
    }
  }

  private static void warn(RunPlan plan, String why, Console console) {
    console.warn(
        plan.tree().name()
            + " is not certified: "
            + why
            + ". Nothing shows that it gives right answers here;"
            + " hpc:certify checks that.");
  }

  private static void requirePrograms(RunPlan plan) {
    Profiler profiler = plan.profiler();
    List<String> programs =
        Stream.concat(
                Stream.ofNullable(profiler).map(Profiler::command),
                Stream.of(plan.options().command()))
            .flatMap(words -> words.stream().limit(1))
            // A full path may exist on the compute nodes alone.
            .filter(program -> !(plan.isQueued() && program.startsWith("/")))
            .filter(program -> !plan.options().variables().containsKey("PATH"))
            .toList();
    Completion search =
        Processes.run(
            Command.of(
                    "bash",
                    "-c",
                    "for p; do [[ -x $(type -P -- \"$p\") ]] || printf 'missing %s\\n' \"$p\"; done",
                    "-")
                .plus(programs)
                .afterSourcing(plan.environment())
                .in(plan.directory()));
    if (!search.succeeded()) {
      throw new HpcException(
          plan.tree().name()
              + " cannot be used here:\n"
              + search.all().strip().indent(2).stripTrailing());
    }
    for (String program : programs) {
      if (search.out().lines().anyMatch(("missing " + program)::equals)) {
        boolean profiling = profiler != null && program.equals(profiler.command().get(0));
        throw new HpcException(plan.target().label() + ": " + missing(plan, program, profiling));
      }
    }
  }

  private static String missing(RunPlan plan, String program, boolean profiling) {
    if (program.contains("/")) {
      return plan.directory().resolve(program).normalize()
          + " is not an executable file. Correct the path, or its mode.";
    }
    String absent =
        "the environment of " + plan.tree().name() + " has no program \"" + program + "\". ";
    if (profiling) {
      return absent
          + "Give its full path under \"profilers:\" in "
          + UserFolders.siteFile(plan.target().site().name())
          + ".";
    }
    List<String> own =
        Folders.list(plan.build().resolve("bin")).stream()
            .map(file -> String.valueOf(file.getFileName()))
            .toList();
    return absent
        + Suggestions.nearest(program, own).map(near -> "Did you mean " + near + "? ").orElse("")
        + "Your own PATH does not count: give any other program by its path, such as ./"
        + program
        + ".";
  }
}
