package org.hpcsite.percola.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hpcsite.percola.comm.Communicator;
import org.hpcsite.percola.comm.InProcess;
import org.hpcsite.percola.comm.Launcher;
import org.hpcsite.percola.geometry.Medium;
import org.hpcsite.percola.grid.Box;
import org.hpcsite.percola.kernel.Backend;
import org.hpcsite.percola.kernel.Hardware;
import org.hpcsite.percola.model.Axis;
import org.hpcsite.percola.model.Options;
import org.hpcsite.percola.model.PercolaException;
import org.hpcsite.percola.model.Size;
import org.hpcsite.percola.stokes.Progress;
import org.hpcsite.percola.stokes.Result;
import org.hpcsite.percola.stokes.Study;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Solves a sample along one axis or all, and reports on rank 0. */
@Command(
    description = "Compute a sample's permeability, alone or under an MPI launcher.",
    sortOptions = false,
    abbreviateSynopsis = true)
final class PermeabilityCommand implements Subcommand {
  /** The values of {@code --axis}. */
  enum Axes {
    X,
    Y,
    Z,
    ALL
  }

  @Spec CommandLine.Model.CommandSpec spec;

  @Mixin GeometryOptions geometry = new GeometryOptions();

  @Option(
      names = "--axis",
      paramLabel = "x|y|z|all",
      description = "The direction of the flow (default: x). All gives the tensor.")
  Axes axes = Axes.X;

  @Option(
      names = "--tolerance",
      paramLabel = "T",
      description = "The relative error that the iteration may leave in k (default: 1e-6).")
  double tolerance = Options.defaults().tolerance();

  @Option(
      names = "--max-iterations",
      paramLabel = "N",
      description = "Fail after this many iterations (default: 500).")
  int maxIterations = Options.defaults().maxIterations();

  @Option(
      names = "--threads",
      paramLabel = "T",
      description = "Threads a rank (default: OMP_NUM_THREADS, or the rank's share of the cores).")
  @Nullable Integer threads;

  @Option(
      names = "--in-process-ranks",
      paramLabel = "N",
      description = "Run N ranks as threads of this process, to check a machine that has no MPI.")
  @Nullable Integer inProcessRanks;

  @Option(names = "--json", paramLabel = "FILE", description = "Also write the results as JSON.")
  @Nullable Path json;

  @Override
  public void run(Console console) {
    geometry.validate(spec.commandLine());
    Options options = options();
    if (inProcessRanks == null) {
      console.onRanks(comm -> solve(options, comm, console));
    } else if (inProcessRanks < 1 || inProcessRanks > 1024) {
      throw new ParameterException(spec.commandLine(), "--in-process-ranks must be 1 to 1024.");
    } else if (Launcher.detect(System.getenv()).isPresent()) {
      throw new ParameterException(spec.commandLine(), "--in-process-ranks takes no launcher.");
    } else {
      InProcess.run(inProcessRanks, comm -> solve(options, comm, console));
    }
  }

  private Options options() {
    try {
      Options options =
          Options.defaults().withTolerance(tolerance).withMaxIterations(maxIterations);
      return threads == null ? options : options.withThreads(threads);
    } catch (PercolaException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage(), e);
    }
  }

  private Report solve(Options options, Communicator comm, Console console) {
    boolean first = comm.rank() == 0;
    comm.check(
        () -> {
          if (first && json != null) {
            OutputFile.requireWritable(json);
          }
        });
    Hardware hardware = comm.agree(() -> Hardware.choose(options.threads(), comm.localSize()));
    Medium medium = comm.agree(() -> geometry.open(comm.size()));
    Progress progress = first ? new ProgressLines(console.err()) : Progress.SILENT;
    List<Result> results = new ArrayList<>();
    Box block = Box.EMPTY;
    for (Axis axis : axes(medium.size())) {
      Study.Outcome outcome = Study.run(medium, options.withAxis(axis), comm, hardware, progress);
      block = results.isEmpty() ? outcome.field().box() : block;
      results.add(outcome.result());
    }
    Report report =
        new Report(
            medium.size(),
            results,
            options.tolerance(),
            new Report.Run(Backend.name(), comm.kind(), comm.size(), hardware.threads(), block));
    comm.check(
        () -> {
          if (first) {
            TextReport.print(report, console);
            if (json != null) {
              OutputFile.write(json, out -> JsonReport.write(report, out));
            }
          }
        });
    return report;
  }

  private List<Axis> axes(Size size) {
    if (axes != Axes.ALL) {
      return List.of(Axis.valueOf(axes.name()));
    }
    // The tensor of a 2D image is that of its plane.
    List<Axis> all = new ArrayList<>(List.of(Axis.values()));
    all.removeIf(axis -> size.along(axis.index()) == 1 && size.cells() > 1);
    return all;
  }
}
