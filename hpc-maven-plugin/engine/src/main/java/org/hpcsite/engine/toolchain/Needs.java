package org.hpcsite.engine.toolchain;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.hpcsite.lock.Tool;
import org.hpcsite.problem.HpcException;
import org.hpcsite.project.BuilderKind;
import org.hpcsite.project.Project;
import org.hpcsite.project.ProjectPackage;
import org.hpcsite.site.Device;
import org.hpcsite.site.Target;

/** The tools that a build cannot do without. */
public record Needs(Set<Tool> tools) {
  private static final Pattern FORTRAN =
      Pattern.compile("(?im)^\\s*(project|enable_language)\\s*\\([^)]*\\bFortran\\b");

  /** Returns the needs of a C and C++ project that CMake builds. */
  public static Needs cmake() {
    return new Needs(EnumSet.of(Tool.CC, Tool.CXX, Tool.MPICC, Tool.CMAKE));
  }

  /** Returns the needs of the packages that a project, in {@code folder}, builds for a target. */
  public static Needs of(Project project, Path folder, Target target) {
    // Whatever the builders, certification compiles an MPI program.
    Set<Tool> tools = EnumSet.of(Tool.CC, Tool.MPICC);
    for (ProjectPackage part : project.packages()) {
      if (!part.builtFor(target.backend().name()) || part.builder() == BuilderKind.MAVEN) {
        continue;
      }
      if (part.builder() == BuilderKind.JULIA) {
        tools.add(Tool.JULIA);
        continue;
      }
      tools.add(Tool.CXX);
      if (part.builder() == BuilderKind.PYTHON) {
        tools.add(Tool.PYTHON);
      }
      if (part.builder() == BuilderKind.CMAKE) {
        tools.add(Tool.CMAKE);
        if (enablesFortran(folder.resolve(part.path()).resolve("CMakeLists.txt"))) {
          tools.add(Tool.FC);
        }
      }
    }
    return new Needs(tools);
  }

  /** Returns these tools, and those that the target's device and recipe call for. */
  Set<Tool> on(Target target) {
    Set<Tool> all = EnumSet.noneOf(Tool.class);
    all.addAll(tools);
    if (target.backend().device() == Device.CUDA) {
      all.addAll(List.of(Tool.CXX, Tool.NVCC));
    }
    Stream.of(Tool.FC, Tool.MPICXX)
        .filter(tool -> ToolNames.inRecipe(target, tool) != null)
        .forEach(all::add);
    return all;
  }

  private static boolean enablesFortran(Path lists) {
    try {
      return Files.isRegularFile(lists)
          && FORTRAN.matcher(Files.readString(lists, StandardCharsets.ISO_8859_1)).find();
    } catch (IOException e) {
      throw HpcException.cannot("read " + lists, e);
    }
  }
}
