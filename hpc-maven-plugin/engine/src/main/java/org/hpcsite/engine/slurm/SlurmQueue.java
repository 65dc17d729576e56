package org.hpcsite.engine.slurm;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.hpcsite.engine.process.Completion;
import org.hpcsite.problem.HpcException;

/** The jobs that anyone has in Slurm's queue. */
public final class SlurmQueue {
  private SlurmQueue() {}

  /** Returns the script that each queued or running batch job was submitted from, by job id. */
  public static Map<String, Path> scripts() {
    Completion squeue =
        new SlurmClient(System.getenv())
            .run("squeue", List.of("--noheader", "--all", "--format=%i %o"));
    if (!squeue.succeeded()) {
      throw new HpcException(
          "Slurm did not say which jobs it has ("
              + SlurmClient.complaint(squeue)
              + "). Try again later, on one of the site's login nodes.");
    }
    Map<String, Path> scripts = new TreeMap<>();
    for (String line : squeue.out().lines().toList()) {
      String[] fields = line.strip().split(" ", 2);
      if (fields.length == 2 && fields[1].startsWith("/")) {
        // Slurm puts a script's arguments after its path, which may hold spaces itself.
        String command = fields[1];
        while (command.contains(" ") && !new File(command).exists()) {
          command = command.substring(0, command.lastIndexOf(' '));
        }
        if (new File(command).exists()) {
          scripts.put(fields[0], Path.of(command));
        }
      }
    }
    return scripts;
  }
}
