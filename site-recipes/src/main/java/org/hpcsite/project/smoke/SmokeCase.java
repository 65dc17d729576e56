package org.hpcsite.project.smoke;

import java.util.List;
import java.util.Map;

/**
 * A command of the installed tree, run once at each rank count.
 *
 * @param command the words, in which {@code {tree}}, {@code {ranks}}, {@code {threads}}, {@code
 *     {backend}} and {@code {device}} are replaced
 * @param ranks the rank counts on any backend that {@code ranksByBackend} leaves out
 * @param backends the backends that run this case; empty for all
 * @param usesDevice whether, on a GPU backend, each run must be seen to use a GPU
 * @param values in the order of the file
 */
public record SmokeCase(
    String name,
    List<String> command,
    List<Integer> ranks,
    Map<String, List<Integer>> ranksByBackend,
    int threads,
    long timeoutSeconds,
    List<String> backends,
    boolean usesDevice,
    List<ValueRule> values) {

  public static final List<Integer> DEFAULT_RANKS = List.of(1, 2, 4);
  public static final long DEFAULT_TIMEOUT_SECONDS = 300;

  public SmokeCase {
    command = List.copyOf(command);
    ranks = List.copyOf(ranks);
    ranksByBackend = Map.copyOf(ranksByBackend);
    backends = List.copyOf(backends);
    values = List.copyOf(values);
  }

  /** Whether the backend runs this case. */
  public boolean runsOn(String backend) {
    return backends.isEmpty() || backends.contains(backend);
  }

  /** The backend's rank counts, ascending and each once. */
  public List<Integer> ranksOn(String backend) {
    return ranksByBackend.getOrDefault(backend, ranks).stream().distinct().sorted().toList();
  }
}
