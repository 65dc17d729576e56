package org.hpcsite.maven;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.hpcsite.engine.bench.Benchmark;
import org.hpcsite.engine.console.Console;
import org.hpcsite.engine.request.SiteSession;
import org.jspecify.annotations.Nullable;

/**
 * Runs a scaling study of hpc.yaml against an installed tree. It makes only the runs that have no
 * result of this build and these inputs.
 */
@Mojo(name = "bench", aggregator = true, requiresProject = false, threadSafe = true)
public final class BenchMojo extends SiteMojo {
  /** The study, where hpc.yaml has several. */
  @Parameter(property = "hpc.study")
  private @Nullable String study;

  /** Names a rerun, whose results are kept and plotted beside the earlier ones. */
  @Parameter(property = "hpc.label")
  private @Nullable String label;

  /** The results folder. The default is results. */
  @Parameter(property = "hpc.results")
  private @Nullable String results;

  /** Runs only the rungs with these rank counts, with commas between them. */
  @Parameter(property = "hpc.ranks")
  private @Nullable String ranks;

  /** Runs only the rungs with these node counts, with commas between them. */
  @Parameter(property = "hpc.nodes")
  private @Nullable String nodes;

  /** The threads of each rank, in place of the study's. */
  @Parameter(property = "hpc.threads")
  private @Nullable String threads;

  /** Runs only these variants, with commas between them. */
  @Parameter(property = "hpc.variants")
  private @Nullable String variants;

  /** The runs of each rung, in place of the study's number. */
  @Parameter(property = "hpc.repeats")
  private @Nullable String repeats;

  /** The time to allow for one run, such as 30m, in place of the study's. */
  @Parameter(property = "hpc.time")
  private @Nullable String time;

  /** The memory of each node, such as 64G, in place of the study's. */
  @Parameter(property = "hpc.memory")
  private @Nullable String memory;

  /** The partition, in place of the backend's. */
  @Parameter(property = "hpc.partition")
  private @Nullable String partition;

  /** The quality of service. */
  @Parameter(property = "hpc.qos")
  private @Nullable String qos;

  /** The features that the nodes must have. */
  @Parameter(property = "hpc.constraint")
  private @Nullable String constraint;

  /** Takes whole nodes, with all of their memory. */
  @Parameter(property = "hpc.exclusive")
  private @Nullable String exclusive;

  /** The address to which Slurm reports each job's end. */
  @Parameter(property = "hpc.mail")
  private @Nullable String mail;

  /** Further long sbatch options, with spaces between them: "--switches=1 --no-requeue". */
  @Parameter(property = "hpc.directives")
  private @Nullable String directives;

  /**
   * Refuses a study whose jobs could cost more: billing units, or core- or GPU-hours where the
   * recipe has no rate.
   */
  @Parameter(property = "hpc.budget")
  private @Nullable String budget;

  /** Makes again the runs that have a result. */
  @Parameter(property = "hpc.fresh")
  private @Nullable String fresh;

  /** Checks the study and lists its jobs and their cost. It queues nothing. */
  @Parameter(property = "hpc.dryRun")
  private @Nullable String dryRun;

  @Override
  void run(SiteSession session, Console console) {
    Map<String, @Nullable String> all = new HashMap<>();
    all.put("hpc.study", study);
    all.put("hpc.label", label);
    all.put("hpc.results", results);
    all.put("hpc.ranks", ranks);
    all.put("hpc.nodes", nodes);
    all.put("hpc.threads", threads);
    all.put("hpc.variants", variants);
    all.put("hpc.repeats", repeats);
    all.put("hpc.time", time);
    all.put("hpc.memory", memory);
    all.put("hpc.partition", partition);
    all.put("hpc.qos", qos);
    all.put("hpc.constraint", constraint);
    all.put("hpc.exclusive", exclusive);
    all.put("hpc.mail", mail);
    all.put("hpc.directives", directives);
    all.put("hpc.budget", budget);
    all.put("hpc.fresh", fresh);
    all.put("hpc.dryRun", dryRun);
    Map<String, String> given = new HashMap<>();
    all.forEach(
        (property, value) ->
            Optional.ofNullable(value).ifPresent(text -> given.put(property, text)));
    Benchmark.run(session, given, console);
  }
}
