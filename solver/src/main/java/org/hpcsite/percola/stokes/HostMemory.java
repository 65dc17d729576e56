package org.hpcsite.percola.stokes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** How much memory this node lets the job use. */
final class HostMemory {
  private HostMemory() {}

  /** Returns the bytes of the machine, or of the tightest control group round this process. */
  static long limit() {
    return limit(Path.of("/"));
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
