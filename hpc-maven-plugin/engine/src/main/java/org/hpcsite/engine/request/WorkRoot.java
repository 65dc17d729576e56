package org.hpcsite.engine.request;

import java.nio.file.Path;

/**
 * One user's builds, caches and temporary files. Compute nodes must see it. Nothing installed
 * depends on it, so it can be deleted whenever no job is queued or running.
 */
public record WorkRoot(Path folder) {
  /** Holds the files of git tags, by commit. */
  public Path tags() {
    return folder.resolve("tags");
  }

  /** Holds what the login node has fetched, in a folder for each kind. */
  public Path downloads() {
    return folder.resolve("downloads");
  }

  public Path runtimes() {
    return folder.resolve("runtimes");
  }

  /** Holds the engine's jars, as jobs run them. */
  public Path engines() {
    return folder.resolve("engines");
  }

  /** Returns where the login node leaves a job's inputs. */
  public Path stage(String job) {
    return folder.resolve("stages").resolve(job);
  }

  public Path build(String name) {
    return folder.resolve("builds").resolve(name);
  }

  public Path log(String name) {
    return folder.resolve("logs").resolve(name + ".log");
  }

  public Path temporary() {
    return folder.resolve("tmp");
  }
}
