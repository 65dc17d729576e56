package org.hpcsite.percola.multigrid;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.hpcsite.percola.grid.Grid;
import org.hpcsite.percola.kernel.Backend;
import org.hpcsite.percola.kernel.Field;
import org.hpcsite.percola.kernel.Kernel;
import org.hpcsite.percola.kernel.Op;

/** One level's matrix on the backend, and the stages of a cycle that stay on the level. */
public final class Level {
  static final int LAST_COLOUR = Grid.COLOURS - 1;

  private final List<Integer> colours;
  private final int[] colourStart;
  private final int[][] planeStart;
  private final int slots;
  private final Field diagonal;
  private final List<Field> matrix;
  private final Channel[] haloOfColour = new Channel[Grid.COLOURS];

  /**
   * Uploads a level's structure.
   *
   * @param planeStart for each colour, what {@link Stage#planeStart} wants
   */
  Level(Backend backend, Topology topology, Field diagonal, int[][] planeStart) {
    this.diagonal = diagonal;
    this.planeStart = planeStart;
    colours = topology.grid().isRedBlack() ? List.of(0, LAST_COLOUR) : List.of(0, 1, 2, 3);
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
    for (int colour : colours) {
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
    List<Op> ops = new ArrayList<>();
    for (int colour : colours) {
      ops.addAll(halo(colour, x));
    }
    return ops;
  }

  List<Op> halo(int colour, Field x) {
    return haloOfColour[colour].carry(x);
  }

  /** Returns what must precede {@link #start}. */
  Op clear(Field x) {
    // With two colours, the second sweep reads only the first colour and overwrites the rest.
    return Kernel.CLEAR.over(colourStart[1], colours.size() == 2 ? 0 : slots).on(x);
  }

  /** Returns the sweep of colour 0 from a zero x. */
  Stage start(Field b, Field x) {
    return stage(0, Kernel.START, List.of(diagonal, b, x), x);
  }

  /** Returns the rest of that many sweeps in rising colours, given a sweep of colour 0. */
  List<Stage> smoothDown(int sweeps, Field b, Field x) {
    List<Stage> stages = sweeps(sweeps, b, x);
    stages.remove(0);
    return stages;
  }

  /** Returns sweeps in falling colours. The ghosts of colour 0 are left stale. */
  List<Stage> smoothUp(int sweeps, Field b, Field x) {
    List<Stage> stages = sweeps(sweeps, b, x);
    stages.set(0, stages.get(0).followedBy(List.of()));
    Collections.reverse(stages);
    return stages;
  }

  private List<Stage> sweeps(int count, Field b, Field x) {
    List<Field> fields = new ArrayList<>(matrix);
    fields.add(b);
    fields.add(x);
    List<Stage> stages = new ArrayList<>();
    for (int sweep = 0; sweep < count; sweep++) {
      for (int colour : colours) {
        stages.add(stage(colour, Kernel.SWEEP, fields, x));
      }
    }
    return stages;
  }

  /** Returns a kernel that changes x row by row, for the colours below a limit. */
  List<Stage> eachColour(int limit, Kernel kernel, List<Field> fields, Field x) {
    List<Stage> stages = new ArrayList<>();
    for (int colour : colours) {
      if (colour < limit) {
        stages.add(stage(colour, kernel, fields, x));
      }
    }
    return stages;
  }

  private Stage stage(int colour, Kernel kernel, List<Field> fields, Field x) {
    Op op = kernel.over(colourStart[colour], colourStart[colour + 1]).on(fields);
    return new Stage(op, planeStart[colour], 1, halo(colour, x));
  }
}
