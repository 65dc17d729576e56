package org.hpcsite.maven;

import org.apache.maven.plugins.annotations.Mojo;
import org.hpcsite.engine.console.Console;
import org.hpcsite.engine.request.SiteSession;
import org.hpcsite.engine.run.OwnRuns;
import org.hpcsite.engine.status.Status;

/**
 * Shows each version and backend as queued, install-verified, certified, failed, stale or
 * withdrawn, and then your own runs.
 */
@Mojo(name = "status", aggregator = true, requiresProject = false, threadSafe = true)
public final class StatusMojo extends SiteMojo {
  @Override
  void run(SiteSession session, Console console) {
    session.refuseForgottenStore();
    Status.run(session, console);
    new OwnRuns(session).show(console);
  }
}
