package org.hpcsite.maven;

import org.apache.maven.plugins.annotations.Mojo;
import org.hpcsite.engine.certify.CertifyPreview;
import org.hpcsite.engine.console.Console;
import org.hpcsite.engine.install.InstallPreview;
import org.hpcsite.engine.request.SiteSession;

/**
 * Prints every script and command of an install and its certification, with their cost, without
 * running any.
 */
@Mojo(name = "plan", aggregator = true, requiresProject = false, threadSafe = true)
public final class PlanMojo extends BuildingMojo {
  @Override
  void run(SiteSession session, Console console) {
    InstallPreview.run(
        session,
        options(),
        console,
        (planned, install) -> CertifyPreview.print(planned, install, console));
  }
}
