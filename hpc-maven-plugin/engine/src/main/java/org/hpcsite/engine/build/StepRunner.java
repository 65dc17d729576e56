package org.hpcsite.engine.build;

import org.hpcsite.engine.console.Console;

/** Runs steps inside a job, in the locked environment and with their output in the build's log. */
public interface StepRunner {
  /** Runs a step and adds it to the manifest, or throws with the lines that say why it failed. */
  void run(BuildStep step);

  Console console();
}
