package org.hpcsite.percola.multigrid;

import java.util.ArrayList;
import java.util.List;
import org.hpcsite.percola.grid.Grid;
import org.hpcsite.percola.kernel.Backend;
import org.hpcsite.percola.kernel.Field;
import org.hpcsite.percola.kernel.Kernel;
import org.hpcsite.percola.kernel.Op;

/** The way from a level to the next one and back, with that level's right-hand side and answer. */
final class Descent {
  final Level coarse;
  final Field coarseB;
  final Field coarseX;

  private final Level fine;
  private final int pieceCount;
  private final int[] planeStart;
  private final List<Field> pieces;
  private final Field parents;
  private final Field defects;
  private final Channel toOwners;
  private final Channel fromOwners;
  // What only the coarsening of weights needs, ending with the edges' sums.
  private final List<Field> scaffold;
  private final Channel edgesToOwners;

  Descent(Backend backend, Level fine, int finePlanes, Coarsening plan) {
    this.fine = fine;
    int slots = plan.coarse.ghosts().slots();
    coarse = new Level(backend, plan.coarse, backend.quads(slots), new int[Grid.COLOURS][0]);
    coarseB = backend.quads(slots);
    coarseX = backend.quads(slots);
    pieceCount = plan.pieces.count();
    // A plane of blocks goes with the second of its two planes.
    planeStart = new int[finePlanes + 1];
    int blocksAPlane = plan.pieces.blocks.length(0) * plan.pieces.blocks.length(1);
    for (int z = 0; z < finePlanes; z++) {
      planeStart[z] = plan.pieces.blockStart[z / 2 * blocksAPlane];
    }
    planeStart[finePlanes] = pieceCount;
    pieces =
        List.of(
            backend.upload(plan.pieces.childStart),
            backend.upload(plan.pieces.child),
            backend.upload(plan.target));
    parents = backend.upload(plan.parents(fine.lastColourStart()));
    defects = backend.quads(fine.lastColourStart() + 1);
    toOwners = plan.rowMove.open(backend);
    fromOwners = plan.rowMove.reversed().open(backend);
    scaffold =
        List.of(
            backend.upload(plan.pieces.label),
            backend.upload(plan.links.start),
            backend.upload(plan.links.label),
            backend.upload(plan.edgeAt),
            backend.quads(plan.edgeSlots));
    edgesToOwners = plan.edgeMove.open(backend);
  }

  List<Field> scaffold() {
    return scaffold;
  }

  /** Returns the operations that derive the coarse matrix from that of the fine level. */
  List<Op> coarsen(int fineDepth) {
    Field edgeSums = scaffold.get(scaffold.size() - 1);
    List<Op> ops = new ArrayList<>();
    Op sum = Kernel.COARSEN.over(0, pieceCount).on(fine.matrix()).on(pieces);
    ops.add(sum.on(scaffold).on(coarseB).with(fineDepth));
    ops.addAll(edgesToOwners.carry(edgeSums));
    ops.addAll(toOwners.carry(coarseB));
    ops.add(coarse.everyRow(Kernel.ASSEMBLE).on(edgeSums, coarseB));
    return ops;
  }

  List<Stage> restrict(Field b, Field x) {
    List<Field> fields = new ArrayList<>(fine.matrix());
    fields.addAll(List.of(b, x, defects));
    List<Stage> stages = fine.eachColour(Level.LAST_COLOUR, Kernel.DEFECT, fields, x);
    stages.replaceAll(stage -> stage.followedBy(List.of()));
    Op op = Kernel.RESTRICT.over(0, pieceCount).on(pieces).on(defects, coarseB);
    stages.add(new Stage(op.with(fine.lastColourStart()), planeStart, 1, toOwners.carry(coarseB)));
    return stages;
  }

  /** Returns the operations that take the coarse answer to the ranks that summed its pieces. */
  List<Op> returnAnswer() {
    return fromOwners.carry(coarseX);
  }

  /** Corrects all colours but the last, which the next sweep overwrites unread. */
  List<Stage> prolong(Field x) {
    List<Field> fields = List.of(fine.diagonal(), parents, coarseX, x);
    return fine.eachColour(Level.LAST_COLOUR, Kernel.PROLONG, fields, x);
  }
}
