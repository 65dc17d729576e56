package org.hpcsite.engine.build;

import java.nio.file.Path;
import java.util.Map;
import org.hpcsite.lock.Tool;
import org.hpcsite.project.ProjectPackage;
import org.hpcsite.site.Target;

/**
 * Where and with what a job builds.
 *
 * @param tools the path of each tool that the lock pins
 * @param folder holds the job's copy of the source and the packages' build folders
 * @param tree the build's final path
 * @param javaHeaders a Java runtime with {@code include/jni.h}
 */
public record BuildSite(
    Target target, Map<Tool, String> tools, Path folder, Path tree, Path javaHeaders) {
  public static Path sourceIn(Path folder) {
    return folder.resolve("source");
  }

  Path sourceOf(ProjectPackage pack) {
    return sourceIn(folder).resolve(pack.path()).normalize();
  }

  Path buildOf(ProjectPackage pack) {
    return folder.resolve("packages").resolve(pack.name());
  }
}
