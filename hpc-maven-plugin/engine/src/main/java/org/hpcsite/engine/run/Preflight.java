package org.hpcsite.engine.run;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.hpcsite.engine.certify.LiveStandings;
import org.hpcsite.engine.console.Console;
import org.hpcsite.engine.install.ChosenTree;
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
import org.hpcsite.site.SchedulerKind;
import org.hpcsite.site.Target;
import org.hpcsite.smoke.certificate.Standing;
import org.jspecify.annotations.Nullable;

/** What is worth knowing before a run or a study costs queue time. */
public record Preflight(SiteSession session, Target target, ChosenTree tree) {
  private static final Set<String> LAUNCHERS =
      Set.of("mpirun", "mpiexec", "mpiexec.hydra", "orterun", "prterun", "srun");

  /** Warns of a tree that is not certified, and refuses a program that the job would not find. */
  static void check(SiteSession session, RunPlan plan, Console console) {
    RunOptions options = plan.options();
    Job install = plan.tree().pendingInstall();
    if (install != null && (options.interactive() || options.script() != null)) {
      throw new HpcException(
          plan.tree().name()
              + " is not installed yet. Wait for "
              + install.title()
              + ", then run this again.");
    }
    Preflight preflight = new Preflight(session, plan.target(), plan.tree());
    List<String> program = options.command().stream().limit(1).toList();
    program.forEach(word -> preflight.refuseLauncher(word, plan.allocation().request().ranks()));
    preflight.warnUnlessCertified(console);
    // A script may be written before its program, or for another folder.
    if (options.script() == null && !options.variables().containsKey("PATH")) {
      Profiler profiler = plan.profiler();
      preflight.requirePrograms(
          profiler == null ? null : profiler.command().get(0), program, plan.directory());
    }
  }

  /** Warns, with its state, of a tree that is not certified or not even built. */
  public void warnUnlessCertified(Console console) {
    Job install = tree.pendingInstall();
    if (install != null) {
      warn(install.title() + " is still to build it, and this run waits for that", console);
      return;
    }
    for (Standing standing :
        LiveStandings.of(session, each -> each.key().equals(tree.key()), console)) {
      if (standing.state() == Standing.State.WITHDRAWN) {
        console.warn(
            tree.name()
                + " is "
                + standing.describe().replaceFirst("\\.$", "")
                + ". Do not trust its answers: hpc:status lists the other versions.");
      } else if (standing.state() != Standing.State.CERTIFIED) {
        warn("its state is " + standing.describe().replaceFirst("\\.$", ""), console);
      }
    }
  }

  private void warn(String why, Console console) {
    console.warn(
        tree.name()
            + " is not certified: "
            + why
            + ". Nothing shows that it gives right answers here;"
            + " hpc:certify checks that.");
  }

  /** Refuses a program that starts ranks itself, where several ranks would each run it. */
  public void refuseLauncher(String program, int ranks) {
    if (ranks > 1 && LAUNCHERS.contains(program.replaceFirst("(?s).*/", ""))) {
      throw new HpcException(
          target.label()
              + ": the site's launch line starts the ranks, so each of the "
              + ranks
              + " would start its own "
              + program
              + ". Take that and its options out of the command.");
    }
  }

  /**
   * Refuses a program that a job would not find. A tree that is yet to be built passes.
   *
   * @param directory where relative paths start
   */
  public void requirePrograms(List<String> programs, Path directory) {
    requirePrograms(null, programs, directory);
  }

  private void requirePrograms(@Nullable String profiler, List<String> named, Path directory) {
    if (tree.pendingInstall() != null) {
      return;
    }
    boolean queued = target.site().scheduler() == SchedulerKind.SLURM;
    List<String> programs =
        Stream.concat(Stream.ofNullable(profiler), named.stream())
            // A full path may exist on the compute nodes alone.
            .filter(
                program -> !queued || !program.startsWith("/") || program.startsWith(build() + "/"))
            .toList();
    Completion search =
        Processes.run(
            Command.of(
                    "bash",
                    "-c",
                    "for p; do [[ -x $(type -P -- \"$p\") ]] || printf 'missing %s\\n' \"$p\"; done",
                    "-")
                .plus(programs)
                .afterSourcing(build().resolve("env.sh"))
                .in(directory));
    if (!search.succeeded()) {
      throw new HpcException(
          tree.name() + " cannot be used here:\n" + search.all().strip().indent(2).stripTrailing());
    }
    for (String program : programs) {
      if (search.out().lines().anyMatch(("missing " + program)::equals)) {
        throw new HpcException(
            target.label() + ": " + missing(program, directory, program.equals(profiler)));
      }
    }
  }

  private Path build() {
    return session.store().build(tree.key());
  }

  private String missing(String program, Path directory, boolean profiling) {
    if (program.contains("/")) {
      return directory.resolve(program).normalize()
          + " is not an executable file. Correct the path, or its mode.";
    }
    String absent = "the environment of " + tree.name() + " has no program \"" + program + "\". ";
    if (profiling) {
      return absent
          + "Give its full path under \"profilers:\" in "
          + UserFolders.siteFile(target.site().name())
          + ".";
    }
    List<String> own =
        Folders.list(build().resolve("bin")).stream()
            .map(file -> String.valueOf(file.getFileName()))
            .toList();
    return absent
        + Suggestions.nearest(program, own).map(near -> "Did you mean " + near + "? ").orElse("")
        + "Your own PATH does not count: give any other program by its path, such as ./"
        + program
        + ".";
  }
}
