package org.hpcsite.percola.kernel;

import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.hpcsite.percola.model.PercolaException;

/**
 * How a rank uses its processor. Neither choice changes a bit of any result.
 *
 * @param baseline whether to do without AVX2 even where the processor has it
 */
public record Hardware(int threads, boolean baseline) {
  // The solver is bound by memory long before this, and a login node has many more.
  private static final int MOST_THREADS_UNASKED = 16;

  /** Fills in what was not asked for from this process's variables and cores. */
  public static Hardware choose(OptionalInt threads, int localRanks) {
    return choose(threads, localRanks, System.getenv(), Runtime.getRuntime().availableProcessors());
  }

  static Hardware choose(OptionalInt threads, int localRanks, Map<String, String> env, int cores) {
    String vector = env.getOrDefault("PERCOLA_VECTOR", "");
    if (!List.of("", "auto", "baseline").contains(vector)) {
      throw new PercolaException("PERCOLA_VECTOR must be auto or baseline, but is " + vector + ".");
    }
    return new Hardware(
        threads.isPresent() ? threads.getAsInt() : defaultThreads(localRanks, env, cores),
        vector.equals("baseline"));
  }

  private static int defaultThreads(int localRanks, Map<String, String> env, int cores) {
    int asked = count(env, "OMP_NUM_THREADS");
    if (asked > 0) {
      return asked;
    }
    int allotted = count(env, "SLURM_CPUS_PER_TASK");
    if (allotted > 0) {
      return Math.min(allotted, cores);
    }
    return Math.max(1, Math.min(MOST_THREADS_UNASKED, cores / localRanks));
  }

  private static int count(Map<String, String> env, String name) {
    // OpenMP allows a list, with a count for each depth of nesting.
    String text = env.getOrDefault(name, "").split(",", -1)[0].strip();
    if (text.isEmpty()) {
      return 0;
    }
    if (!text.matches("[1-9]\\d{0,3}")) {
      throw new PercolaException(
          name + " must be a count of threads, but is \"" + env.get(name) + "\".");
    }
    return Integer.parseInt(text);
  }
}
