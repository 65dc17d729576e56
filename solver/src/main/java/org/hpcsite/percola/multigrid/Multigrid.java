package org.hpcsite.percola.multigrid;

import java.util.ArrayList;
import java.util.List;
import org.hpcsite.percola.comm.Communicator;
import org.hpcsite.percola.geometry.Medium;
import org.hpcsite.percola.grid.OwnerMap;
import org.hpcsite.percola.grid.Team;
import org.hpcsite.percola.kernel.Backend;
import org.hpcsite.percola.kernel.Field;
import org.hpcsite.percola.kernel.Kernel;
import org.hpcsite.percola.kernel.Op;

/**
 * One symmetric W-cycle for four Laplacians at once: the three velocities' and the pressure's.
 *
 * <p>They share one hierarchy and one pass over memory, a lane each. The pressure's Laplacian is
 * Darcy's law with a local mobility, which one cycle of the velocities gives, so the weights are
 * coarsened twice: without the pressure, and then with it.
 */
public final class Multigrid {
  private static final int FINE_SWEEPS = Integer.getInteger("fs", 2);
  private static final int COARSE_SWEEPS = Integer.getInteger("cs", 2);
  private static final int COARSE1_SWEEPS = Integer.getInteger("c1", 2);
  private static final int W_FROM = Integer.getInteger("wf", 0);

  private final Backend backend;
  private final Level finest;
  private final List<Descent> descents = new ArrayList<>();

  /**
   * Builds the levels' structure. Collective.
   *
   * @param scratch one int for each cell of the block and its rim
   */
  public Multigrid(
      Backend backend,
      Medium medium,
      Cells cells,
      OwnerMap owners,
      int[] scratch,
      Communicator comm,
      Team team) {
    this.backend = backend;
    FineLevel builder = new FineLevel(cells, scratch, team);
    Topology topology = builder.topology(owners, comm, team);
    Field diagonal = backend.upload(builder.diagonals(medium, team), topology.ghosts().slots());
    finest = new Level(backend, topology, diagonal);
    Level level = finest;
    while (topology.grid().size().cells() > 1) {
      Coarsening plan = new Coarsening(topology, comm, team);
      Descent descent = new Descent(backend, level, plan);
      descents.add(descent);
      level = descent.coarse;
      topology = plan.coarse;
    }
  }

  public Level finest() {
    return finest;
  }

  /** Computes every level's weights, once, using two fields that it leaves in any state. */
  public void weigh(Field b, Field x) {
    List<Op> coarsen = new ArrayList<>();
    for (int depth = 0; depth < descents.size(); depth++) {
      coarsen.addAll(descents.get(depth).coarsen(depth));
    }
    List<Op> ops = new ArrayList<>(finest.halo(finest.diagonal()));
    ops.add(finest.everyRow(Kernel.PREPARE).on(b));
    ops.addAll(coarsen);
    ops.addAll(cycle(b, x));
    ops.add(finest.everyRow(Kernel.MOBILITY).on(x));
    ops.addAll(finest.halo(x));
    ops.add(finest.everyRow(Kernel.CONDUCT).on(x));
    ops.addAll(coarsen);
    backend.compile(ops).run();
    for (Descent descent : descents) {
      backend.release(descent.scaffold());
    }
  }

  /** Returns the operations that set x to a cycle's answer for b. They leave x's ghosts stale. */
  public List<Op> cycle(Field b, Field x) {
    List<Op> ops = new ArrayList<>(finest.start(b, x));
    ops.addAll(visit(0, finest, b, x));
    return ops;
  }

  // All of a visit but its first sweep, of colour 0, with which the previous visit may have ended.
  private List<Op> visit(int depth, Level level, Field b, Field x) {
    if (depth == descents.size()) {
      // One cell is left. Its pieces have no edges, so that sweep has solved them.
      return List.of();
    }
    Descent descent = descents.get(depth);
    int sweeps = depth == 0 ? FINE_SWEEPS : depth == 1 ? COARSE1_SWEEPS : COARSE_SWEEPS;
    List<Op> below = visit(depth + 1, descent.coarse, descent.coarseB, descent.coarseX);
    List<Op> ops = level.smoothDown(sweeps, b, x);
    ops.addAll(descent.restrict(b, x));
    ops.addAll(descent.coarse.start(descent.coarseB, descent.coarseX));
    ops.addAll(below);
    if (depth >= W_FROM) ops.addAll(below);
    ops.addAll(descent.prolong(x));
    ops.addAll(level.smoothUp(sweeps, b, x));
    return ops;
  }
}
