package org.hpcsite.engine.toolchain;

import java.util.List;
import org.hpcsite.lock.Tool;
import org.hpcsite.site.Target;
import org.hpcsite.site.Tools;
import org.jspecify.annotations.Nullable;

/** What a tool is called: as a command, as a Debian package if it has one, and as a module. */
record ToolNames(List<String> commands, @Nullable String debianPackage, String modules) {
  private static final String COMPILERS = "gcc|gnu\\d*|intel(-compilers)?|llvm|nvhpc|foss";
  private static final String MPIS = ".*mpi|mpich\\d*|mvapich\\d*|foss";

  static ToolNames of(Tool tool) {
    return switch (tool) {
      case CC -> new ToolNames(List.of("cc", "gcc"), "gcc", COMPILERS);
      case CXX -> new ToolNames(List.of("c++", "g++"), "g++", COMPILERS);
      case FC -> new ToolNames(List.of("gfortran", "ifx", "ifort"), "gfortran", COMPILERS);
      case MPICC -> new ToolNames(List.of("mpicc"), "libopenmpi-dev", MPIS);
      case MPICXX -> new ToolNames(List.of("mpicxx"), "libopenmpi-dev", MPIS);
      case MPIFC -> new ToolNames(List.of("mpif90"), "libopenmpi-dev", MPIS);
      case NVCC -> new ToolNames(List.of("nvcc"), "nvidia-cuda-toolkit", "cuda|cudatoolkit|nvhpc");
      case CMAKE -> new ToolNames(List.of("cmake"), "cmake", "cmake");
      case PYTHON ->
          new ToolNames(
              List.of("python3"),
              "python3-dev python3-venv",
              "(cray-)?python3?|(ana|mini)conda3?|miniforge3?");
      case JULIA -> new ToolNames(List.of("julia"), null, "julia");
    };
  }

  /** Returns the command that the recipe gives in the place of the usual ones. */
  static @Nullable String inRecipe(Target target, Tool tool) {
    Tools tools = target.backend().tools();
    return switch (tool) {
      case CC -> tools.cc();
      case CXX -> tools.cxx();
      case FC -> tools.fc();
      case MPICC -> tools.mpicc();
      case MPICXX -> tools.mpicxx();
      case MPIFC -> null;
      case NVCC -> tools.nvcc();
      case CMAKE -> tools.cmake();
      case PYTHON -> tools.python();
      case JULIA -> tools.julia();
    };
  }
}
