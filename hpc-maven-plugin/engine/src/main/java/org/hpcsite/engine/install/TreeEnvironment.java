package org.hpcsite.engine.install;

import java.util.Locale;
import org.hpcsite.engine.environment.EnvironmentScript;
import org.hpcsite.engine.process.Shell;

/** A tree's env.sh: the locked toolchain, then the tree itself. */
final class TreeEnvironment {
  private TreeEnvironment() {}

  static String render(InstallPlan plan) {
    String cudaAware = plan.target().backend().cudaAwareMpi().name().toLowerCase(Locale.ROOT);
    return EnvironmentScript.render(plan.target(), plan.lock())
        + """

        export HPC_TREE=%s
        export HPC_BACKEND=%s
        export HPC_CUDA_AWARE_MPI=%s
        export PATH="$HPC_TREE/bin:$PATH"
        export CMAKE_PREFIX_PATH="$HPC_TREE${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}"
        """
            .formatted(
                Shell.quote(plan.store().build(plan.key())),
                Shell.quote(plan.tree().backend()),
                cudaAware);
  }
}
