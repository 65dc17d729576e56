package org.hpcsite.engine.host;

import java.nio.file.Path;
import java.util.List;
import org.hpcsite.engine.process.Command;

/** The engine's way to Maven. It exists on the login node only: a job never has one. */
public interface Host {
  /** Returns the jars that a job needs to run the engine. */
  List<Path> engineJars();

  /** Returns the version that a POM gives its project. */
  String versionOf(Path pom);

  /** Returns the command that builds the jars of the package in a folder of a source tree. */
  Command jarCommand(Path sourceRoot, Path packageFolder);

  /** Finds the jars that {@link #jarCommand} has built, and resolves what they need at run time. */
  BuiltJars collectJars(Path sourceRoot, Path packageFolder);
}
