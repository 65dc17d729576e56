package org.hpcsite.project;

import java.util.List;
import java.util.Map;
import org.hpcsite.yaml.Checked;
import org.hpcsite.yaml.Key;
import org.hpcsite.yaml.Mistakes;

/** A part of a project that one builder builds. */
public record ProjectPackage(
    @Key(value = "The package's name.", required = true, pattern = Key.NAME) String name,
    @Key(value = "What builds it.", required = true) BuilderKind builder,
    @Key(
            value = "Its folder, from the folder of hpc.yaml.",
            fallback = ".",
            pattern = "(?!/|(.*/)?\\.\\.(/|$))[^\\x00-\\x1f\\x7f\\\\]+",
            expects = "a folder inside the project, written with / and without ..")
        String path,
    @Key("Options for the builder: CMake's cache variables, Maven's properties.")
        Map<String, String> options,
    @Key(
            value = "The JDK modules that a maven package needs at run time.",
            single = true,
            pattern = Key.NAME)
        List<String> jlink,
    @Key(value = "The backends to build it for. Default: all.", single = true, pattern = Key.NAME)
        List<String> backends)
    implements Checked {

  /** Whether the package is part of this backend's tree. */
  public boolean builtFor(String backend) {
    return backends.isEmpty() || backends.contains(backend);
  }

  @Override
  public void check(Mistakes mistakes) {
    if (!jlink.isEmpty() && builder != BuilderKind.MAVEN) {
      mistakes.add("only a package with \"builder: maven\" has a Java runtime.", "jlink");
    }
  }
}
