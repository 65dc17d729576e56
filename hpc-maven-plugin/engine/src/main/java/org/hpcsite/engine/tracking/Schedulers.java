package org.hpcsite.engine.tracking;

import org.hpcsite.engine.scheduler.DirectScheduler;
import org.hpcsite.engine.scheduler.Scheduler;
import org.hpcsite.engine.slurm.SlurmScheduler;
import org.hpcsite.problem.HpcException;

/** Chooses the scheduler for a site, and finds a stored job's again by its name. */
public final class Schedulers {
  private Schedulers() {}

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
