package org.hpcsite.percola.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.hpcsite.percola.comm.Communicator;
import org.hpcsite.percola.comm.InProcess;
import org.hpcsite.percola.comm.Launcher;
import org.hpcsite.percola.geometry.Medium;
import org.hpcsite.percola.geometry.Voxels;
import org.hpcsite.percola.grid.Box;
import org.hpcsite.percola.image.ImageFile;
import org.hpcsite.percola.kernel.Backend;
import org.hpcsite.percola.kernel.Hardware;
import org.hpcsite.percola.model.Axis;
import org.hpcsite.percola.model.Boundary;
import org.hpcsite.percola.model.Options;
import org.hpcsite.percola.model.PercolaException;
import org.hpcsite.percola.model.Size;
import org.hpcsite.percola.model.VoxelSize;
import org.hpcsite.percola.stokes.HostMemory;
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

  private record Settings(Options options, Optional<VoxelSize> voxelSize) {}

  @Spec CommandLine.Model.CommandSpec spec;

  @Mixin GeometryOptions geometry = new GeometryOptions();

  @Option(
      names = "--voxel-size",
      paramLabel = "LENGTH",
      description = "A cell's side, such as 5.3um (nm, um, mm, m): adds k in m^2 and millidarcy.")
  @Nullable String voxelSize;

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

  @Mixin Outputs.Paths paths = new Outputs.Paths();

  @Override
  public void run(Console console) {
    geometry.validate(spec.commandLine());
    paths.validate(
        spec.commandLine(),
        Stream.of(geometry.image.file, geometry.spheres).filter(Objects::nonNull).toList());
    Settings settings = settings();
    if (inProcessRanks == null) {
      console.onRanks(comm -> solve(settings, comm, console));
    } else if (inProcessRanks < 1 || inProcessRanks > 1024) {
      throw new ParameterException(spec.commandLine(), "--in-process-ranks must be 1 to 1024.");
    } else if (Launcher.detect(System.getenv()).isPresent()) {
      throw new ParameterException(spec.commandLine(), "--in-process-ranks takes no launcher.");
    } else {
      InProcess.run(inProcessRanks, comm -> solve(settings, comm, console));
    }
  }

  private Settings settings() {
    try {
      Options options =
          Options.defaults().withTolerance(tolerance).withMaxIterations(maxIterations);
      return new Settings(
          threads == null ? options : options.withThreads(threads),
          Optional.ofNullable(voxelSize).map(VoxelSize::parse));
    } catch (PercolaException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage(), e);
    }
  }

  private Report solve(Settings settings, Communicator comm, Console console) {
    try (Outputs outputs = new Outputs(paths, comm)) {
      outputs.open();
      Report report = solve(settings, comm, console, outputs);
      comm.check(
          () -> {
            if (comm.rank() == 0) {
              TextReport.print(report, paths.forText(console));
              outputs.commit(report, console);
            }
          });
      return report;
    }
  }

  private Report solve(Settings settings, Communicator comm, Console console, Outputs outputs) {
    Options options = settings.options;
    Hardware hardware = comm.agree(() -> Hardware.choose(options.threads(), comm.localSize()));
    Medium medium = open(comm, paths.forText(console));
    List<Axis> flows = axes(medium.size());
    outputs.expect(medium.size(), flows, settings.voxelSize.map(VoxelSize::metres).orElse(1.0));
    List<Result> results = new ArrayList<>();
    Box block = Box.EMPTY;
    for (Axis axis : flows) {
      Progress progress =
          comm.rank() == 0
              ? new ProgressLines(axis, console.err(), System::nanoTime)
              : Progress.SILENT;
      Study.Outcome outcome = Study.run(medium, options.withAxis(axis), comm, hardware, progress);
      outputs.add(axis, outcome.field(), medium.size());
      block = results.isEmpty() ? outcome.field().box() : block;
      results.add(outcome.result());
    }
    ImageOptions image = geometry.image;
    return new Report(
        new Report.Sample(
            medium.size(),
            image.isGiven() ? image.boundary() : Boundary.PERIODIC,
            image.isGiven() ? Optional.of(image.walls()) : Optional.empty(),
            settings.voxelSize),
        results,
        options.tolerance(),
        new Report.Run(Backend.name(), comm.kind(), comm.size(), hardware.threads(), block));
  }

  private Medium open(Communicator comm, Console console) {
    if (!geometry.image.isGiven()) {
      return comm.agree(() -> geometry.open(comm.size()));
    }
    ImageFile file = comm.agree(geometry.image::file);
    Voxels voxels = file.survey(comm, HostMemory.ofRank(comm));
    if (comm.rank() == 0) {
      console.line("image %s", file);
    }
    return geometry.image.scan(voxels);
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
