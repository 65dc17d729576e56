package org.hpcsite.maven;

import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.hpcsite.engine.certify.Certification;
import org.hpcsite.engine.console.Console;
import org.hpcsite.engine.request.PropertyValues;
import org.hpcsite.engine.request.SiteSession;
import org.jspecify.annotations.Nullable;

/**
 * Runs an installed tree's smoke cases, writes its certificate, and fails unless it is certified.
 */
@Mojo(name = "certify", aggregator = true, requiresProject = false, threadSafe = true)
public final class CertifyMojo extends SiteMojo {
  /** Rank counts, with commas between them, that replace those of every case in hpc.yaml. */
  @Parameter(property = "hpc.ranks")
  private @Nullable String ranks;

  @Override
  void run(SiteSession session, Console console) {
    Certification.run(session, PropertyValues.counts("hpc.ranks", ranks), console);
  }
}
