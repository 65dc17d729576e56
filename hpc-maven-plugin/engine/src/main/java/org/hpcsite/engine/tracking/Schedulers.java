package org.hpcsite.engine.tracking;

import java.util.Optional;
import org.hpcsite.engine.process.Command;
import org.hpcsite.engine.scheduler.DirectScheduler;
import org.hpcsite.engine.scheduler.Scheduler;
import org.hpcsite.engine.slurm.LoginNode;
import org.hpcsite.engine.slurm.SlurmScheduler;
import org.hpcsite.problem.HpcException;
import org.hpcsite.site.SchedulerKind;
import org.hpcsite.site.Target;

/** Chooses the scheduler for a site, and finds a stored job's again by its name. */
public final class Schedulers {
  private Schedulers() {}

  /**
   * Returns the scheduler for a target's jobs.
   *
   * @param useHeldAllocation whether to run at once if the user is inside an allocation
   */
  public static Scheduler of(Target target, boolean useHeldAllocation) {
    if (target.site().scheduler() == SchedulerKind.NONE) {
      return new DirectScheduler();
    }
    Optional<Command> held =
        useHeldAllocation ? LoginNode.heldAllocation(System.getenv()) : Optional.empty();
    return held.<Scheduler>map(DirectScheduler::new)
        .orElseGet(
            () ->
                new SlurmScheduler(System.getenv(), !target.backend().slurm().removes("comment")));
  }

  /**
   * Returns whether Slurm says that a job is over, as a {@link FolderLock} asks. No answer is
   * false.
   */
  public static boolean hasEnded(String slurmJobId) {
    return new SlurmScheduler(System.getenv(), false).hasEnded(slurmJobId);
  }

  static Scheduler named(String name) {
    return switch (name) {
      case DirectScheduler.NAME -> new DirectScheduler();
      case SlurmScheduler.NAME -> new SlurmScheduler(System.getenv(), true);
      default ->
          throw new HpcException(
              "A job was submitted through \""
                  + name
                  + "\", which this hpcsite lacks. Use a newer one.");
    };
  }
}
