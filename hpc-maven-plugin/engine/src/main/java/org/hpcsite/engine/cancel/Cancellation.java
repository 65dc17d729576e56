package org.hpcsite.engine.cancel;

import java.util.ArrayList;
import java.util.List;
import org.hpcsite.engine.console.Console;
import org.hpcsite.engine.request.SiteSession;
import org.hpcsite.engine.tracking.Job;
import org.hpcsite.engine.tracking.JobStatus;
import org.hpcsite.engine.tracking.Jobs;
import org.hpcsite.problem.HpcException;
import org.hpcsite.store.Store;

/** The body of hpc:cancel. It stops only the user's own jobs, and names those that it leaves. */
public final class Cancellation {
  private Cancellation() {}

  public static void run(SiteSession session, Console console) {
    run(session.store(), JobChoice.of(session), console);
  }

  static void run(Store store, JobChoice choice, Console console) {
    Jobs jobs = new Jobs(store.jobs(), console);
    List<Job> chosen = new ArrayList<>();
    for (JobStatus status : jobs.list().stream().filter(JobStatus::isActive).toList()) {
      Job job = status.job();
      if (!job.ticket().belongsToThisUser()) {
        console.info(describe(job) + " is left alone: it is not yours.");
      } else if (!choice.includes(job.description())) {
        console.info(describe(job) + " is left alone: it is not among those that you named.");
      } else {
        // Settles a submission that nobody saw through.
        jobs.active(job.description().id()).ifPresent(chosen::add);
      }
    }
    if (chosen.isEmpty()) {
      console.info("Nothing to cancel in " + store.root() + ".");
    }
    List<String> left = new ArrayList<>();
    for (JobStatus status : jobs.cancel(chosen)) {
      if (status.isActive()) {
        left.add(describe(status.job()) + " has not stopped: it is " + status.summary() + ".");
      } else {
        console.info(describe(status.job()) + " " + status.summary() + ".");
      }
    }
    if (!left.isEmpty()) {
      throw new HpcException(
          String.join("\n", left) + "\nCheck with hpc:status, and try again later.");
    }
  }

  private static String describe(Job job) {
    return job.description().label() + ": " + job.title() + " (" + job.description().tree() + ")";
  }
}
