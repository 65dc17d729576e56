package org.hpcsite.percola.stokes;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.hpcsite.percola.comm.Communicator;
import org.hpcsite.percola.geometry.Medium;
import org.hpcsite.percola.grid.Team;
import org.hpcsite.percola.kernel.Hardware;
import org.hpcsite.percola.model.Axis;
import org.hpcsite.percola.model.Options;

/** Finds a sample's permeability along one axis, on two grids where the sample allows it. */
public final class Study {
  // The mobility of a slit two voxels wide is 0.5, and that of one three voxels wide is 1. Narrow
  // pores that carry no flow do not lower it, and a single throat that carries all of it does.
  private static final double NARROW = 0.6;

  /** The result, which every rank has, and this rank's part of the flow. */
  public record Outcome(Result result, FlowField field) {}

  private Study() {}

  /** Solves. Collective. */
  public static Outcome run(
      Medium medium, Options options, Communicator comm, Hardware hardware, Progress progress) {
    Axis axis = options.axis();
    GridSolve onGrid = new GridSolve(medium, axis, comm, hardware);
    onGrid.requireRoom();
    Medium halved = medium.halved().orElse(null);
    Solution coarse =
        halved == null
            ? null
            : new GridSolve(halved, axis, comm, hardware).solve(options, progress);
    Solution fine = onGrid.solve(options, progress);

    List<String> warnings = new ArrayList<>(medium.warnings());
    List<Double> best = fine.flux();
    double kGrid = best.get(axis.index());
    OptionalDouble errorEstimate = OptionalDouble.empty();
    if (kGrid == 0) {
      warnings.add(blocked(fine, axis));
    } else if (halved != null && coarse != null) {
      double ratio = (double) medium.size().nx() / halved.size().nx();
      List<Double> extrapolated = extrapolate(best, coarse.flux(), ratio);
      double k = extrapolated.get(axis.index());
      if (coarse.iterations() > 0 && Math.abs(k - kGrid) < 0.5 * kGrid) {
        best = extrapolated;
        errorEstimate = OptionalDouble.of(Math.abs(k - kGrid) / k);
      } else {
        warnings.add(
            "The grid of half the side does not resolve the pores, so k is from one grid and has"
                + " no error estimate. Use a finer grid.");
      }
    } else if (fine.mobility() < NARROW) {
      warnings.add(
          "The flow passes throats that are only a voxel or two wide, so k depends on the"
              + " resolution and on --walls. Use a finer image if there is one.");
    }

    Map<Axis, Double> components = new HashMap<>();
    for (Axis direction : Axis.values()) {
      if (direction == axis || fine.field().domain().grid().isPeriodic(direction.index())) {
        components.put(direction, best.get(direction.index()));
      }
    }
    String digest = Long.toHexString(fine.field().digest(comm, new Team(hardware.threads())));
    Result result =
        new Result(
            axis,
            best.get(axis.index()),
            kGrid,
            Map.copyOf(components),
            errorEstimate,
            fine.iterations(),
            fine.porosity(),
            fine.connectedPorosity(),
            fine.divergence(),
            "0".repeat(16 - digest.length()) + digest,
            List.copyOf(warnings),
            coarse == null ? fine.timing() : fine.timing().plus(coarse.timing()));
    return new Outcome(result, fine.field());
  }

  // The error is second order. In the fine grid's cells², the coarse values are ratio² larger.
  private static List<Double> extrapolate(List<Double> fine, List<Double> coarse, double ratio) {
    double square = ratio * ratio;
    List<Double> best = new ArrayList<>();
    for (int axis = 0; axis < 3; axis++) {
      best.add((fine.get(axis) - coarse.get(axis)) * square / (square - 1));
    }
    return best;
  }

  private static String blocked(Solution solution, Axis axis) {
    return solution.porosity() == 0
        ? "k is 0 because the sample is all solid. For an image, check --pore."
        : "k is 0 because no path of pores leads through the sample along "
            + axis
            + ". Pores that touch only at an edge or a corner are not connected.";
  }
}
