package org.hpcsite.engine.install;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.hpcsite.engine.process.Command;
import org.hpcsite.engine.process.Completion;
import org.hpcsite.engine.process.Processes;
import org.hpcsite.files.AtomicFiles;
import org.hpcsite.lock.Lock;
import org.hpcsite.lock.Tool;
import org.hpcsite.problem.HpcException;

/**
 * The shared libraries that a program or library loads in its tree's environment.
 *
 * @param found the real path of each, by the name that it is asked for by
 */
record LinkedLibraries(Map<String, Path> found, List<String> missing) {
  private static final Pattern ROW =
      Pattern.compile("\\s*(\\S+) => (?:not found|(/.*) \\(0x\\p{XDigit}+\\))");
  private static final Pattern MPI =
      Pattern.compile("libmpi(ch|_ibm|_cray|_gnu|_intel)?(_\\d+)?\\.so.*");

  /** A file that is linked statically, or is no program, loads none. */
  static LinkedLibraries of(Path file, Path environment) {
    Map<String, Path> found = new TreeMap<>();
    List<String> missing = new ArrayList<>();
    Command ldd = Command.of("env", "LC_ALL=C", "ldd", file.toString()).afterSourcing(environment);
    Completion completion = Processes.run(ldd);
    if (completion.exitCode() > 1) {
      throw new HpcException(
          "ldd cannot list the libraries of " + file + ": " + completion.all().strip());
    }
    for (String line : completion.out().lines().toList()) {
      Matcher row = ROW.matcher(line);
      if (row.matches() && row.group(2) == null) {
        missing.add(row.group(1));
      } else if (row.matches()) {
        found.put(row.group(1), real(Path.of(row.group(2))));
      }
    }
    return new LinkedLibraries(found, missing);
  }

  /** Returns the MPI that a program gets from the locked wrapper. */
  static Set<Path> ofLockedMpi(Lock lock, Path environment, Path folder) {
    AtomicFiles.write(
        folder.resolve("mpi.c"), "#include <mpi.h>\nint main(void) { return MPI_Init(0, 0); }\n");
    Processes.output(
        Command.of(lock.path(Tool.MPICC), "mpi.c", "-o", "mpi")
            .afterSourcing(environment)
            .in(folder));
    return of(folder.resolve("mpi"), environment).mpi();
  }

  Set<Path> mpi() {
    return found.entrySet().stream()
        .filter(library -> MPI.matcher(library.getKey()).matches())
        .map(Map.Entry::getValue)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /**
   * Returns whether it loads a library such as libhdf5, in any version or flavour:
   * libhdf5_openmpi.so.103.
   */
  boolean has(String library) {
    return found.keySet().stream()
        .anyMatch(name -> name.matches(Pattern.quote(library) + "([._-].*)?"));
  }

  private static Path real(Path library) {
    try {
      return library.toRealPath();
    } catch (IOException e) {
      throw HpcException.cannot("read " + library, e);
    }
  }
}
