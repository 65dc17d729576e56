package org.hpcsite.engine.bench;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hpcsite.engine.job.Allocation;
import org.hpcsite.engine.job.JobRequest;
import org.hpcsite.problem.HpcException;
import org.hpcsite.project.study.Ladder;
import org.hpcsite.project.study.Rung;
import org.hpcsite.project.study.Study;
import org.hpcsite.project.study.Variant;
import org.hpcsite.project.study.Warning;
import org.hpcsite.site.Device;
import org.hpcsite.site.Partition;
import org.hpcsite.site.SchedulerKind;
import org.hpcsite.site.SlurmOptions;
import org.hpcsite.site.Target;
import org.hpcsite.site.WallTime;
import org.jspecify.annotations.Nullable;

/** Turns the rungs of a study into counts and job requests for one target. */
final class Sizing {
  private static final List<String> MEMORY = List.of("mem", "mem-per-cpu", "mem-per-gpu");

  private final Target target;
  private final Study study;
  private final Ladder ladder;
  private final BenchOptions options;
  private final int cores;

  /**
   * Creates a sizing.
   *
   * @param cores those of this machine, which count where there is no scheduler
   */
  Sizing(Target target, Study study, BenchOptions options, int cores) {
    this.target = target;
    this.study = study;
    this.ladder = study.ladderOn(target);
    this.options = options;
    this.cores = cores;
  }

  Ladder ladder() {
    return ladder;
  }

  boolean isLocal() {
    return target.site().scheduler() == SchedulerKind.NONE;
  }

  /**
   * Returns whether a rung's timing can mean anything here. A cluster's rules speak for themselves.
   */
  boolean fitsThisMachine(Size size) {
    return !isLocal() || (size.nodes() == 1 && (long) size.ranks() * size.threads() <= cores);
  }

  /**
   * Returns the rungs that the user named, or else all. A count that is on no rung makes a new one.
   */
  List<Rung> chosenRungs(Variant variant) {
    BenchOptions.Part part = options.part();
    List<Rung> all = ladder.allRungs();
    List<Rung> named = Ladder.pairs(part.ranks(), part.nodes());
    if (named.isEmpty()) {
      return all;
    }
    List<Rung> chosen = new ArrayList<>();
    for (Rung wanted : named) {
      List<Rung> found =
          all.stream().flatMap(rung -> narrowed(rung, wanted, variant).stream()).toList();
      if (found.isEmpty() && all.stream().anyMatch(rung -> !rung.parameters().isEmpty())) {
        throw new HpcException(
            target.label()
                + ": "
                + study.name()
                + " has no rung of "
                + describe(wanted)
                + ", and its rungs have parameters of their own. Add that rung to hpc.yaml, or choose among: "
                + all.stream().map(Sizing::describe).collect(Collectors.joining("; "))
                + ".");
      }
      chosen.addAll(found.isEmpty() ? List.of(wanted) : found);
    }
    return chosen;
  }

  private Optional<Rung> narrowed(Rung rung, Rung wanted, Variant variant) {
    Integer ranks = wanted.ranks();
    Integer nodes = wanted.nodes();
    if (ranks != null && ranks != ranks(rung, threads(rung, variant))) {
      return Optional.empty();
    }
    if (nodes == null) {
      return Optional.of(rung);
    }
    if (ranks != null && rung.nodes() == null) {
      return Optional.of(new Rung(ranks, nodes, rung.threads(), rung.time(), rung.parameters()));
    }
    return Optional.of(rung).filter(candidate -> size(candidate, variant).nodes() == nodes);
  }

  /** Returns a rung's counts, whether or not the site allows them. */
  Size size(Rung rung, Variant variant) {
    int threads = threads(rung, variant);
    int ranks = ranks(rung, threads);
    WallTime time = first(options.queue().time(), rung.time(), ladder.time());
    Integer nodes = rung.nodes();
    if (nodes == null) {
      Integer perNode = ladder.ranksPerNode();
      nodes =
          perNode == null
              ? Allocation.fewestNodes(target, request("", ranks, threads, time))
              : Allocation.divideUp(ranks, perNode);
    }
    Map<String, String> parameters = new HashMap<>(ladder.parameters());
    parameters.putAll(rung.parameters());
    parameters.putAll(variant.parameters());
    return new Size(ranks, nodes, threads, time, parameters);
  }

  private int threads(Rung rung, Variant variant) {
    return first(options.part().threads(), variant.threads(), rung.threads(), ladder.threads());
  }

  private int ranks(Rung rung, int threads) {
    Integer ranks = rung.ranks();
    return ranks != null
        ? ranks
        : (int)
            Math.min(
                Integer.MAX_VALUE, (long) requireNonNull(rung.nodes()) * ranksPerNode(threads));
  }

  private int ranksPerNode(int threads) {
    Integer stated = ladder.ranksPerNode();
    if (stated != null) {
      return stated;
    }
    boolean gpu = target.backend().device() != Device.NONE;
    Optional<Partition> known = partition().map(target.site().partitions()::get);
    Optional<Integer> places =
        gpu
            ? known.map(Partition::gpus).filter(gpus -> gpus > 0)
            : (isLocal() ? Optional.of(cores) : known.map(Partition::cores))
                .map(all -> Math.max(1, all / threads));
    return places.orElseThrow(
        () ->
            new HpcException(
                target.label()
                    + ": a rung of "
                    + study.name()
                    + " gives nodes alone, and the recipe does not say how many "
                    + (gpu ? "GPUs" : "cores")
                    + " a node has. Add ranksPerNode to the study."));
  }

  /** Refuses a rung that the site would not run even in a job of its own. */
  void check(Size size) {
    Integer perNode = ladder.ranksPerNode();
    String subject = target.label() + ": the rung " + size.name();
    if (isLocal() && size.nodes() > 1) {
      throw new HpcException(
          subject + " needs a cluster, and this site is one machine. Add -Dsite.");
    }
    if (perNode != null && Allocation.divideUp(size.ranks(), size.nodes()) > perNode) {
      throw new HpcException(
          subject
              + " has more ranks on a node than ranksPerNode, "
              + perNode
              + ". Give it more nodes.");
    }
    Allocation alone = allocation(size.name(), List.of(size));
    JobRequest given = alone.request();
    if (given.ranks() != size.ranks()
        || given.threads() != size.threads()
        || alone.nodes() != size.nodes()) {
      throw new HpcException(
          subject
              + " would get another size, since a directive sets nodes, ntasks or cpus-per-task. Remove it.");
    }
  }

  /** Returns the job that runs these rungs in turn. They have the same nodes and threads. */
  Allocation allocation(String name, List<Size> sizes) {
    Size largest = Collections.max(sizes, Comparator.comparingInt(Size::ranks));
    long seconds = lead() + sizes.stream().mapToLong(size -> size.time().seconds()).sum();
    JobRequest request =
        request(name, largest.ranks(), largest.threads(), new WallTime(seconds))
            .withNodes(largest.nodes());
    Allocation allocation = Allocation.of(target, request);
    boolean sparse = sizes.stream().anyMatch(size -> size.ranks() < largest.ranks());
    // A step gets memory by its cores, so a small rung would starve on the nodes of a full one.
    return allocation.exclusive()
            && sparse
            && request.memory() == null
            && MEMORY.stream().noneMatch(this::isSaid)
        ? Allocation.of(target, request.withDirectives(Map.of("mem", "0")))
        : allocation;
  }

  /** Returns the seconds that the runs of one job may take together. */
  long mostSeconds() {
    return partition()
        .map(target.site().partitions()::get)
        .map(Partition::maxTime)
        .map(limit -> limit.seconds() - lead())
        .orElse(Long.MAX_VALUE);
  }

  /** Returns the directives that decide what kind of node a run gets. */
  Map<String, String> placement() {
    Map<String, String> placement = new TreeMap<>();
    if (!isLocal()) {
      partition().ifPresent(name -> placement.put("partition", name));
      said("constraint")
          .or(() -> Optional.ofNullable(target.backend().slurm().constraint()))
          .ifPresent(constraint -> placement.put("constraint", constraint));
      if (isExclusive()) {
        placement.put("exclusive", SlurmOptions.FLAG);
      }
    }
    return placement;
  }

  private JobRequest request(String name, int ranks, int threads, WallTime time) {
    BenchOptions.Queue queue = options.queue();
    JobRequest request =
        JobRequest.of(target, name, ranks, threads, time).withDirectives(queue.directives());
    request = partition().map(request::withPartition).orElse(request);
    request = Optional.ofNullable(queue.mail()).map(request::withMail).orElse(request);
    request =
        Stream.of(queue.memory(), ladder.memory())
            .filter(Objects::nonNull)
            .findFirst()
            .map(request::withMemory)
            .orElse(request);
    if (!isSaid("requeue") && !isSaid("no-requeue")) {
      request = request.withDirectives(Map.of("requeue", SlurmOptions.FLAG));
    }
    Warning warning = study.warning();
    if (warning != null && !isLocal()) {
      // B: reaches the job's script, which can pass it on under any launcher.
      request =
          request.withDirectives(
              Map.of("signal", "B:" + warning.signal() + "@" + warning.seconds()));
    }
    return isExclusive() ? request.exclusively() : request;
  }

  private boolean isExclusive() {
    return study.exclusive() || options.queue().exclusive();
  }

  /** The warning must not come out of the runs' own time. */
  private long lead() {
    Warning warning = study.warning();
    return warning == null ? 0 : warning.seconds();
  }

  private Optional<String> partition() {
    return Stream.of(options.queue().partition(), ladder.partition(), target.backend().partition())
        .filter(Objects::nonNull)
        .findFirst();
  }

  private boolean isSaid(String option) {
    return said(option).isPresent();
  }

  private Optional<String> said(String option) {
    return Optional.ofNullable(
        options
            .queue()
            .directives()
            .getOrDefault(option, target.backend().slurm().directives().get(option)));
  }

  private static String describe(Rung rung) {
    return Stream.of(
            rung.ranks() == null ? "" : "ranks=" + rung.ranks(),
            rung.nodes() == null ? "" : "nodes=" + rung.nodes())
        .collect(Collectors.joining(" "))
        .strip();
  }

  @SafeVarargs
  private static <T> T first(@Nullable T... choices) {
    for (T choice : choices) {
      if (choice != null) {
        return choice;
      }
    }
    throw new IllegalStateException("A study's own ladder has every setting");
  }
}
