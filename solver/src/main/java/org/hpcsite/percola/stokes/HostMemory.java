package org.hpcsite.percola.stokes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.hpcsite.percola.comm.Communicator;
import org.jspecify.annotations.Nullable;

/** How much memory this node lets the job use. */
public final class HostMemory {
  private HostMemory() {}

  /** Returns this rank's share of {@link #limit()}. */
  public static long ofRank(Communicator comm) {
    return limit() / comm.localSize();
  }

  /** Returns the least of the machine's bytes, its control groups' and the Slurm job's. */
  static long limit() {
    return Math.min(limit(Path.of("/")), slurmLimit(System.getenv()));
  }

  // A site may enforce a job's memory by polling, with no control group to show it.
  static long slurmLimit(Map<String, String> environment) {
    long megabytes = largest(environment.get("SLURM_MEM_PER_NODE"));
    if (megabytes == 0) {
      // The job's count, such as 72(x2),36: a step that mpirun starts may have one CPU of its own.
      long cpus = largest(environment.get("SLURM_JOB_CPUS_PER_NODE"));
      megabytes = cpus * largest(environment.get("SLURM_MEM_PER_CPU"));
    }
    return megabytes == 0 ? Long.MAX_VALUE : megabytes << 20;
  }

  // Slurm's 0 means no limit, and so does a value that is not in the form that Slurm writes.
  private static long largest(@Nullable String list) {
    long largest = 0;
    for (String item : list == null ? new String[0] : list.split(",", -1)) {
      String count = item.contains("(x") ? item.substring(0, item.indexOf("(x")) : item;
      largest = count.matches("\\d{1,9}") ? Math.max(largest, Long.parseLong(count)) : largest;
    }
    return largest;
  }

  static long limit(Path root) {
    long limit = Long.MAX_VALUE;
    for (String line : lines(root.resolve("proc/meminfo"))) {
      if (line.startsWith("MemTotal:")) {
        limit =
            1024 * Long.parseLong(line.substring("MemTotal:".length()).replace("kB", "").strip());
      }
    }
    // Slurm limits a job's group, which is some levels above the group of a task.
    for (String line : lines(root.resolve("proc/self/cgroup"))) {
      String[] parts = line.split(":", 3);
      boolean unified = parts[1].isEmpty();
      Path top = root.resolve(unified ? "sys/fs/cgroup" : "sys/fs/cgroup/memory");
      Path group = unified || parts[1].contains("memory") ? Path.of(top + parts[2]) : null;
      for (; group != null && group.startsWith(top); group = group.getParent()) {
        for (String value :
            lines(group.resolve(unified ? "memory.max" : "memory.limit_in_bytes"))) {
          limit = value.equals("max") ? limit : Math.min(limit, Long.parseLong(value));
        }
      }
    }
    return limit;
  }

  // A file that is missing or hidden sets no limit.
  private static List<String> lines(Path file) {
    try {
      return Files.isReadable(file) ? Files.readAllLines(file) : List.of();
    } catch (IOException e) {
      return List.of();
    }
  }
}
