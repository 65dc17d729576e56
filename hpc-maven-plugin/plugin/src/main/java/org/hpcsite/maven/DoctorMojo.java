package org.hpcsite.maven;

import org.apache.maven.plugins.annotations.Mojo;
import org.hpcsite.engine.console.Console;
import org.hpcsite.engine.doctor.Doctor;
import org.hpcsite.engine.request.SiteSession;

/** Checks a site's recipe against this machine, and reports all findings at once. */
@Mojo(name = "doctor", aggregator = true, requiresProject = false, threadSafe = true)
public final class DoctorMojo extends SiteMojo {
  @Override
  void run(SiteSession session, Console console) {
    Doctor.run(session, console);
  }
}
