package org.hpcsite.engine.build;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hpcsite.engine.process.Shell;
import org.hpcsite.lock.Tool;
import org.hpcsite.problem.HpcException;
import org.hpcsite.project.ProjectPackage;
import org.hpcsite.site.Backend;
import org.hpcsite.site.Device;

/** Configures, builds and installs a CMake project with the locked toolchain. */
public final class CmakeBuilder implements Builder {
  private static final Map<Tool, String> VARIABLES =
      Map.of(
          Tool.CC, "CMAKE_C_COMPILER",
          Tool.CXX, "CMAKE_CXX_COMPILER",
          Tool.FC, "CMAKE_Fortran_COMPILER",
          Tool.MPICC, "MPI_C_COMPILER",
          Tool.MPICXX, "MPI_CXX_COMPILER",
          Tool.MPIFC, "MPI_Fortran_COMPILER",
          Tool.NVCC, "CMAKE_CUDA_COMPILER");

  @Override
  public Optional<String> buildFile(ProjectPackage pack) {
    return Optional.of("CMakeLists.txt");
  }

  @Override
  public List<BuildStep> steps(ProjectPackage pack, BuildSite site) {
    String cmake = site.lock().path(Tool.CMAKE);
    String build = site.buildOf(pack).toString();
    List<String> configure =
        new ArrayList<>(
            List.of(
                cmake, "-S", site.sourceOf(pack).toString(), "-B", build, "--no-warn-unused-cli"));
    cacheVariables(pack, site).forEach((name, value) -> configure.add("-D" + name + "=" + value));
    return List.of(
        BuildStep.of(pack.name(), "Configuring " + pack.name(), configure),
        BuildStep.of(pack.name(), "Compiling " + pack.name(), List.of(cmake, "--build", build)),
        BuildStep.of(pack.name(), "Installing " + pack.name(), List.of(cmake, "--install", build)));
  }

  private static Map<String, String> cacheVariables(ProjectPackage pack, BuildSite site) {
    Map<String, String> variables = new TreeMap<>();
    variables.put("CMAKE_BUILD_TYPE", "Release");
    variables.put("CMAKE_INSTALL_LIBDIR", "lib");
    variables.put("CMAKE_PREFIX_PATH", site.tree().toString());
    variables.put("CMAKE_INSTALL_RPATH", "$ORIGIN;$ORIGIN/../lib");
    // An installed file keeps room for its build-time RPATH, so that must not vary with the folder.
    variables.put("CMAKE_BUILD_RPATH_USE_ORIGIN", "ON");
    variables.put("CMAKE_FIND_USE_PACKAGE_REGISTRY", "OFF");
    variables.put("FETCHCONTENT_FULLY_DISCONNECTED", "ON");
    variables.put("JAVA_HOME", site.javaHeaders().toString());
    variables.putAll(pack.options());
    addFlags(variables, site);
    fixed(site)
        .forEach(
            (name, value) -> {
              if (pack.options().containsKey(name)) {
                throw new HpcException(
                    "The package "
                        + pack.name()
                        + " sets "
                        + name
                        + ", which comes from the recipe and the lock."
                        + " Remove it from its options in hpc.yaml.");
              }
              variables.put(name, value);
            });
    return variables;
  }

  /** Returns what makes the build the one that its manifest describes. */
  private static Map<String, String> fixed(BuildSite site) {
    Backend backend = site.target().backend();
    Map<String, String> fixed = new TreeMap<>();
    VARIABLES.forEach(
        (tool, name) -> site.lock().find(tool).ifPresent(pin -> fixed.put(name, pin.path())));
    fixed.put("CMAKE_INSTALL_PREFIX", site.tree().toString());
    fixed.put("HPC_BACKEND", backend.name());
    fixed.put("HPC_DEVICE", backend.device().name().toLowerCase(Locale.ROOT));
    if (backend.device() == Device.CUDA) {
      fixed.put("CMAKE_CUDA_ARCHITECTURES", String.valueOf(backend.cudaArchitecture()));
      fixed.put("CMAKE_CUDA_HOST_COMPILER", site.lock().path(Tool.CXX));
    }
    return fixed;
  }

  /**
   * CMake adds the environment's CXXFLAGS to an _INIT variable; a package's own flags replace it.
   */
  private static void addFlags(Map<String, String> variables, BuildSite site) {
    List<String> flags =
        Stream.of("-ffile-prefix-map=" + site.folder() + "=.", site.target().backend().cpuFlag())
            .filter(Objects::nonNull)
            .toList();
    for (String language : List.of("C", "CXX", "Fortran", "CUDA")) {
      String name = "CMAKE_" + language + "_FLAGS";
      // nvcc hands -Xcompiler's value to a second shell.
      String ours =
          flags.stream()
              .map(flag -> language.equals("CUDA") ? "-Xcompiler=" + Shell.quote(flag) : flag)
              .map(flag -> flag.matches("[\\w./=,+@-]*") ? flag : '"' + flag + '"')
              .collect(Collectors.joining(" "));
      if (variables.containsKey(name)) {
        variables.put(name, ours + " " + variables.get(name));
      } else if (!language.equals("CUDA") || site.target().backend().device() == Device.CUDA) {
        variables.put(name + "_INIT", ours);
      }
    }
  }
}
