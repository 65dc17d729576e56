package org.hpcsite.engine.run;

import java.util.List;
import java.util.Set;
import org.hpcsite.engine.certify.LiveStandings;
import org.hpcsite.engine.console.Console;
import org.hpcsite.engine.install.ChosenTree;
import org.hpcsite.engine.install.TreePrograms;
import org.hpcsite.engine.request.SiteSession;
import org.hpcsite.engine.tracking.Job;
import org.hpcsite.problem.HpcException;
import org.hpcsite.site.Profiler;
import org.hpcsite.site.Target;
import org.hpcsite.smoke.certificate.Standing;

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
      new TreePrograms(session.store(), plan.target(), plan.tree())
          .require(profiler == null ? null : profiler.command().get(0), program, plan.directory());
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
}
