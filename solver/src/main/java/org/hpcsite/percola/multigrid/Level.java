package org.hpcsite.percola.multigrid;

import java.util.ArrayList;
import java.util.List;
import org.hpcsite.percola.grid.Grid;
import org.hpcsite.percola.kernel.Backend;
import org.hpcsite.percola.kernel.Field;
import org.hpcsite.percola.kernel.Kernel;
import org.hpcsite.percola.kernel.Op;

/** One level's matrix on the backend, and the steps of a cycle that stay on the level. */
public final class Level {
  static final int LAST_COLOUR = Grid.COLOURS - 1;

  private final boolean redBlack;
  private final int[] colourStart;
  private final int slots;
  private final Field diagonal;
  private final List<Field> matrix;
  private final Channel[] haloOfColour = new Channel[Grid.COLOURS];

  Level(Backend backend, Topology topology, Field diagonal) {
    this.diagonal = diagonal;
    redBlack = topology.grid().isRedBlack();
    colourStart = topology.colourStart();
    slots = topology.ghosts().slots();
    int[] start = topology.edges().start();
    int[] column = topology.edges().column();
    // Weights take two bytes each: eight for a cell of the stencil, four for an edge of a graph.
    matrix =
        start == null
            ? List.of(Field.NONE, backend.upload(column), backend.quads(rows()), diagonal)
            : List.of(
                backend.upload(start),
                backend.upload(column),
                backend.bytes(8L * column.length),
                diagonal);
    for (int colour = 0; colour < Grid.COLOURS; colour++) {
      haloOfColour[colour] = topology.ghosts().ofColour(colour).open(backend);
    }
  }

  public int rows() {
    return colourStart[Grid.COLOURS];
  }

  /** Returns the length of a field that has ghosts. */
  public int slots() {
    return slots;
  }

  /** Returns a kernel over all rows, with this level's matrix as its first fields. */
  public Op everyRow(Kernel kernel) {
    return kernel.over(0, rows()).on(matrix);
  }

  List<Field> matrix() {
    return matrix;
  }

  Field diagonal() {
    return diagonal;
  }

  /** Returns the first row of the colour that is swept last on the way down. */
  int lastColourStart() {
    return colourStart[LAST_COLOUR];
  }

  /** Returns the operations that bring all of a field's ghosts up to date. */
  public List<Op> halo(Field x) {
    return halo(x, Grid.COLOURS);
  }

  /** Returns the same for the first colours only. */
  List<Op> halo(Field x, int colours) {
    List<Op> ops = new ArrayList<>();
    for (int colour = 0; colour < colours; colour++) {
      ops.addAll(haloOfColour[colour].carry(x));
    }
    return ops;
  }

  /** Returns the sweep of colour 0 from a zero x, without its exchange. */
  List<Op> start(Field b, Field x) {
    // With two colours, the next sweep reads only colour 0 and overwrites the rest.
    Op clear = Kernel.CLEAR.over(colourStart[1], redBlack ? 0 : slots).on(x);
    return List.of(clear, Kernel.START.over(0, colourStart[1]).on(diagonal, b, x));
  }

  /** Returns the rest of that many sweeps in rising colours, given a sweep of colour 0. */
  List<Op> smoothDown(int sweeps, Field b, Field x) {
    List<Op> ops = new ArrayList<>(haloOfColour[0].carry(x));
    for (int step = 1; step < sweeps * Grid.COLOURS; step++) {
      ops.add(sweep(step % Grid.COLOURS, b, x));
      ops.addAll(haloOfColour[step % Grid.COLOURS].carry(x));
    }
    return ops;
  }

  /** Returns sweeps in falling colours after a correction. Colour 0's ghosts are left stale. */
  List<Op> smoothUp(int sweeps, Field b, Field x) {
    List<Op> ops = halo(x, LAST_COLOUR);
    for (int step = sweeps * Grid.COLOURS - 1; step > 0; step--) {
      ops.add(sweep(step % Grid.COLOURS, b, x));
      ops.addAll(haloOfColour[step % Grid.COLOURS].carry(x));
    }
    ops.add(sweep(0, b, x));
    return ops;
  }

  private Op sweep(int colour, Field b, Field x) {
    return Kernel.SWEEP.over(colourStart[colour], colourStart[colour + 1]).on(matrix).on(b, x);
  }
}
