package org.hpcsite.engine.build;

import java.nio.file.Path;
import org.hpcsite.engine.console.Console;

/**
 * What a builder works with on the login node.
 *
 * @param version the tree's version, which its artifacts take too
 * @param scratch a folder that all backends of this run share, and that is deleted after it
 */
public record Stage(StageFolder folder, String version, Path scratch, Path log, Console console) {
  /** Holds lists of the files that the builds on the login node took from Maven repositories. */
  public Path resolvedLists() {
    return scratch.resolve(".resolved");
  }
}
