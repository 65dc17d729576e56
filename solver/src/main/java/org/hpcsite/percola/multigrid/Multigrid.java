package org.hpcsite.percola.multigrid;

import java.util.ArrayList;
import java.util.List;
import org.hpcsite.percola.comm.Communicator;
import org.hpcsite.percola.geometry.Medium;
import org.hpcsite.percola.grid.Grid;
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
  // Level 1 is visited twice, so one sweep there does as well as two. Tight rock needs two below.
  private static final int SWEEPS = 2;
  private static final int SWEEPS_ON_LEVEL_1 = 1;

  private final Backend backend;
  private final Level finest;
  private final Schedule schedule;
  private final Field localWeights;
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
    finest = new Level(backend, topology, diagonal, cells.planeStart());
    boolean onDevice = backend.freeDeviceBytes().isPresent();
    schedule = onDevice ? Schedule.WHOLE : Schedule.of(topology, team.threads());
    localWeights = backend.bytes((long) Float.BYTES * finest.rows());
    Level level = finest;
    while (topology.grid().size().cells() > 1) {
      Coarsening plan = new Coarsening(topology, comm, team);
      Descent descent = new Descent(backend, level, topology.box().length(2), plan);
      descents.add(descent);
      level = descent.coarse;
      topology = plan.coarse;
    }
  }

  public Level finest() {
    return finest;
  }

  /**
   * Computes every level's weights, once.
   *
   * @param b left in any state
   * @param x left as {@link #precondition} would leave it for the force that drives the flow
   * @param spare as long as x, and left zero
   */
  public void weigh(Field b, Field x, Field spare) {
    List<Op> coarsen = new ArrayList<>();
    for (int depth = 0; depth < descents.size(); depth++) {
      coarsen.addAll(descents.get(depth).coarsen(depth));
    }
    List<Op> ops = new ArrayList<>(finest.halo(finest.diagonal()));
    ops.add(finest.everyRow(Kernel.PREPARE).on(b));
    ops.addAll(coarsen);
    ops.addAll(cycle(b, x, List.of()));
    ops.add(finest.everyRow(Kernel.MOBILITY).on(x, spare));
    ops.addAll(finest.halo(x));
    ops.addAll(finest.halo(spare));
    ops.add(finest.everyRow(Kernel.CONDUCT).on(spare, localWeights));
    ops.add(Kernel.CLEAR.over(0, finest.slots()).on(spare));
    ops.addAll(coarsen);
    backend.compile(ops).run();
    for (Descent descent : descents) {
      backend.release(descent.scaffold());
    }
  }

  /** Returns the operations that precondition r into z, ghosts too, and sum their product. */
  public List<Op> precondition(Field r, Field z) {
    return cycle(
        r, z, finest.eachColour(Grid.COLOURS, Kernel.FINISH, List.of(localWeights, r, z), z));
  }

  private List<Op> cycle(Field b, Field x, List<Stage> afterwards) {
    List<Op> ops = new ArrayList<>(List.of(finest.clear(x)));
    ops.addAll(visit(0, finest, b, x, List.of(finest.start(b, x)), afterwards));
    return ops;
  }

  // A visit's first sweep, of colour 0, is up to the caller: an earlier visit ended with it.
  private List<Op> visit(
      int depth, Level level, Field b, Field x, List<Stage> before, List<Stage> after) {
    Descent descent = descents.get(depth);
    int sweeps = depth == 1 ? SWEEPS_ON_LEVEL_1 : SWEEPS;
    List<Stage> down = new ArrayList<>(before);
    down.addAll(level.smoothDown(sweeps, b, x));
    down.addAll(descent.restrict(b, x));
    List<Stage> up = descent.prolong(x);
    up.addAll(level.smoothUp(sweeps, b, x));
    up.addAll(after);

    Schedule order = depth == 0 ? schedule : Schedule.WHOLE;
    List<Op> ops = order.order(down);
    ops.addAll(solveCoarse(depth));
    ops.addAll(order.order(up));
    return ops;
  }

  private List<Op> solveCoarse(int depth) {
    Descent descent = descents.get(depth);
    Level coarse = descent.coarse;
    Field b = descent.coarseB;
    Field x = descent.coarseX;
    List<Op> ops = new ArrayList<>(List.of(coarse.clear(x), coarse.start(b, x).op()));
    // The last level is one cell. Its pieces have no edges, so that sweep has solved them.
    if (depth + 1 < descents.size()) {
      List<Op> visit = new ArrayList<>(coarse.halo(0, x));
      visit.addAll(visit(depth + 1, coarse, b, x, List.of(), List.of()));
      ops.addAll(visit);
      ops.addAll(visit);
    }
    ops.addAll(descent.returnAnswer());
    return ops;
  }
}
