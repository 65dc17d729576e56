package org.hpcsite.engine.build;

import java.util.Locale;
import java.util.Map;
import org.hpcsite.engine.host.Host;
import org.hpcsite.problem.HpcException;
import org.hpcsite.project.BuilderKind;
import org.hpcsite.project.ProjectPackage;

/** The builders of one run. A builder may reuse its work from backend to backend. */
public final class Builders {
  private final Map<BuilderKind, Builder> byKind;

  public Builders(Host host) {
    byKind =
        Map.of(BuilderKind.MAVEN, new MavenBuilder(host), BuilderKind.CMAKE, new CmakeBuilder());
  }

  /** Returns a package's builder, or refuses one that hpc.yaml only reserves. */
  public Builder of(ProjectPackage pack) {
    Builder builder = byKind.get(pack.builder());
    if (builder == null) {
      throw new HpcException(
          "The package "
              + pack.name()
              + " asks for the builder "
              + pack.builder().name().toLowerCase(Locale.ROOT)
              + ", which this hpcsite does not have. Use cmake or maven.");
    }
    return builder;
  }
}
