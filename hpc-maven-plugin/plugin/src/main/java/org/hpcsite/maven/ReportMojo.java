package org.hpcsite.maven;

import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.hpcsite.engine.console.Console;
import org.hpcsite.engine.request.SiteSession;
import org.hpcsite.engine.request.UserFolders;
import org.hpcsite.engine.status.Report;

/** Writes the table of validated releases in Markdown, and one HTML page with all the evidence. */
@Mojo(name = "report", aggregator = true, requiresProject = false, threadSafe = true)
public final class ReportMojo extends SiteMojo {
  /** The folder to write into. */
  @Parameter(property = "hpc.output", defaultValue = "target/hpc-report")
  private String output = "target/hpc-report";

  @Override
  void run(SiteSession session, Console console) {
    session.refuseForgottenStore();
    Report.run(
        session,
        UserFolders.of(System.getenv()).resolve(session.request().folder(), output),
        console);
  }
}
