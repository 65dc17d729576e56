package org.hpcsite.percola.stokes;

import java.util.ArrayList;
import java.util.List;
import org.hpcsite.percola.comm.Communicator;
import org.hpcsite.percola.comm.SharedFailure;
import org.hpcsite.percola.geometry.Block;
import org.hpcsite.percola.geometry.Domain;
import org.hpcsite.percola.geometry.Medium;
import org.hpcsite.percola.geometry.Percolation;
import org.hpcsite.percola.grid.Box;
import org.hpcsite.percola.grid.Density;
import org.hpcsite.percola.grid.OwnerMap;
import org.hpcsite.percola.grid.Team;
import org.hpcsite.percola.kernel.Backend;
import org.hpcsite.percola.kernel.Field;
import org.hpcsite.percola.kernel.Hardware;
import org.hpcsite.percola.kernel.Kernel;
import org.hpcsite.percola.kernel.Program;
import org.hpcsite.percola.model.Axis;
import org.hpcsite.percola.model.Options;
import org.hpcsite.percola.multigrid.Cells;
import org.hpcsite.percola.multigrid.Multigrid;
import org.jspecify.annotations.Nullable;

/** Solves for the flow through a sample on one grid. Every method is collective. */
final class GridSolve {
  // Above this many cells, set-up leaves enough garbage to be worth giving back to the system.
  private static final long LARGE = 1 << 19;
  private static final int VELOCITIES = 0b0111;
  private static final int PRESSURE = 0b1000;

  private final Medium medium;
  private final Domain domain;
  private final Communicator comm;
  private final Hardware hardware;
  private final Team team;
  private final OwnerMap owners;
  private final Box box;

  private record Setup(Cells cells, @Nullable Multigrid multigrid, long pore, long connected) {}

  GridSolve(Medium medium, Axis axis, Communicator comm, Hardware hardware) {
    this.medium = medium;
    this.comm = comm;
    this.hardware = hardware;
    domain = medium.domain(axis);
    team = new Team(hardware.threads());
    Density density = comm.size() == 1 ? Density.even(medium.size(), 1) : medium.density(comm);
    owners = OwnerMap.bisect(domain.grid().size(), comm.size(), density);
    box = owners.boxOf(comm.rank());
  }

  /** Refuses a sample that is sure not to fit, before any of it is made. */
  void requireRoom() {
    long poreCells = (long) (medium.leastPorosity() * (double) domain.volume() / comm.size());
    try (Backend backend = open()) {
      requireRoom(poreCells, backend);
    }
  }

  private Backend open() {
    return comm.agree(() -> new Backend(hardware, comm));
  }

  private void requireRoom(long poreCells, Backend backend) {
    int sharers = backend.ranksOnDevice();
    Footprint footprint = new Footprint(Block.cellsWithRim(box), poreCells);
    comm.check(() -> footprint.requireRoom(backend, sharers, comm));
  }

  Solution solve(Options options, Progress progress) {
    long start = System.nanoTime();
    try (Backend backend = open()) {
      Setup setup = setUp(backend);
      double porosity = Block.Census.fraction(setup.pore, domain.volume());
      if (setup.multigrid == null) {
        Timing timing = Timing.gather(comm, System.nanoTime() - start, 0, 0, 0);
        FlowField still = new FlowField(setup.cells, new float[0]);
        return new Solution(List.of(0.0, 0.0, 0.0), 0, porosity, 0, 0, 0, timing, still);
      }
      if (box.cells() > LARGE) {
        System.gc();
      }
      Minres minres = new Minres(backend, setup.multigrid, medium, options, progress);
      long ready = System.nanoTime();
      double waited = backend.secondsWaited();
      double k = minres.solve();
      Timing timing =
          Timing.gather(
              comm,
              ready - start,
              System.nanoTime() - ready,
              backend.secondsWaited() - waited,
              minres.iterations());
      backend.release(minres.workspace());
      int rows = setup.cells.rows();
      double speed = squares(backend, rows, minres.x, VELOCITIES);
      return new Solution(
          flux(backend, rows, minres.x, k, speed),
          minres.iterations(),
          porosity,
          Block.Census.fraction(setup.connected, domain.volume()),
          Math.sqrt(squares(backend, rows, minres.residual, PRESSURE) / speed),
          speed / (k * (double) domain.volume()),
          timing,
          new FlowField(setup.cells, backend.download(minres.x, rows)));
    }
  }

  private Setup setUp(Backend backend) {
    Block block = comm.agree(() -> medium.sample(domain, box, team));
    Block.Census census = block.census(team);
    long pore = comm.sum(census.poreVolume())[0];
    if (Block.Census.fraction(pore, domain.volume()) == 1 && !domain.hasWalls()) {
      throw new SharedFailure(
          "The sample has no solid on a grid of "
              + medium.size()
              + ", so its periodic permeability is unbounded. For an image, check --pore; for"
              + " spheres, use a finer grid.");
    }
    requireRoom(census.stored(), backend);
    int[] scratch = new int[block.flags.length];
    long dropped = Percolation.prune(block, owners, scratch, comm, team);
    Cells cells = new Cells(block, team);
    long[] total = comm.sum(dropped, cells.rows());
    Multigrid multigrid =
        total[1] == 0 ? null : new Multigrid(backend, medium, cells, owners, scratch, comm, team);
    return new Setup(cells, multigrid, pore, pore - total[0]);
  }

  private static double squares(Backend backend, int rows, Field field, int lanes) {
    return backend.compile(Kernel.DOT.over(0, rows).on(field, field).with(lanes)).measure();
  }

  private List<Double> flux(Backend backend, int rows, Field x, double k, double squares) {
    double volume = (double) domain.volume();
    List<Double> flux = new ArrayList<>(List.of(k, k, k));
    for (int lane = 1; lane < 3; lane++) {
      Program total = backend.compile(Kernel.TOTAL.over(0, rows).on(x).with(1 << lane));
      flux.set(domain.axisOf(lane), total.sum(2 * Math.sqrt(squares * volume)) / volume);
    }
    return flux;
  }
}
