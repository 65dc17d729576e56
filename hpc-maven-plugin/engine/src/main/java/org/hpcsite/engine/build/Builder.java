package org.hpcsite.engine.build;

import java.nio.file.Path;
import java.util.List;
import org.hpcsite.project.ProjectPackage;

/**
 * Builds one kind of package, in two halves. The login node has the network and Maven, and stages
 * what needs them. The job has the toolchain and neither of those, and runs the steps.
 */
public interface Builder {
  /** Returns the file that a package of this kind has in its folder. */
  String buildFile();

  /** Does the login node's half. */
  default void stage(ProjectPackage pack, Stage stage) {}

  /** Returns the login node's commands, for a preview. It changes nothing. */
  default List<BuildStep> stagingSteps(ProjectPackage pack, Path source) {
    return List.of();
  }

  /** Returns the job's commands, in order. It changes nothing, so a plan can print them. */
  default List<BuildStep> steps(ProjectPackage pack, BuildSite site) {
    return List.of();
  }
}
