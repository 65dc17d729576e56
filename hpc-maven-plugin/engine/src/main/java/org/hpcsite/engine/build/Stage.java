package org.hpcsite.engine.build;

import java.nio.file.Path;
import org.hpcsite.engine.console.Console;
import org.hpcsite.engine.process.Command;
import org.hpcsite.engine.source.SourceView;
import org.hpcsite.lock.Lock;
import org.hpcsite.project.ProjectPackage;
import org.hpcsite.site.Target;
import org.jspecify.annotations.Nullable;

/**
 * What a builder works with on the login node, for one package.
 *
 * @param source the top of the package's source, which is only to be read
 * @param view the files there that the package sees
 * @param version the tree's version, which its artifacts take too
 * @param scratch a folder that all backends of this run share, and that is deleted after it
 * @param downloads a cache that lasts and that a bundle carries; a builder uses a folder of its
 *     name
 * @param kept a path, not made yet at first, that is the same on all backends for as long as the
 *     package's source and options are
 * @param toolchain null for a bundle, which is made for no site
 */
public record Stage(
    StageFolder folder,
    Path source,
    SourceView view,
    String version,
    Path scratch,
    Path log,
    Console console,
    Path downloads,
    Path kept,
    @Nullable Toolchain toolchain) {

  /**
   * The locked toolchain.
   *
   * @param script gives its environment to bash
   */
  public record Toolchain(Target target, Lock lock, Path script) {}

  /** Returns the package's folder. */
  public Path sourceOf(ProjectPackage pack) {
    return source.resolve(pack.path()).normalize();
  }

  /** Holds lists of the files that the builds on the login node took from Maven repositories. */
  public static Path resolvedLists(Path scratch) {
    return scratch.resolve(".resolved");
  }

  /** Returns the command in the locked environment, or for a bundle in the caller's. */
  public Command locked(Command command) {
    return toolchain == null ? command : command.afterSourcing(toolchain.script());
  }

  /** Runs a command with its output in the log, and shows the relevant lines if it fails. */
  public void run(String title, Command command) {
    BuildStep.run(title, command, log, console);
  }
}
