package org.hpcsite.maven;

import org.apache.maven.plugins.annotations.Mojo;
import org.hpcsite.engine.cancel.Cancellation;
import org.hpcsite.engine.console.Console;
import org.hpcsite.engine.request.SiteSession;

/** Stops your queued and running jobs. A backend, name, version or tag narrows the choice. */
@Mojo(name = "cancel", aggregator = true, requiresProject = false, threadSafe = true)
public final class CancelMojo extends SiteMojo {
  @Override
  void run(SiteSession session, Console console) {
    session.refuseForgottenStore();
    Cancellation.run(session, console);
  }
}
