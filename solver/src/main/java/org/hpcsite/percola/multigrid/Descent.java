package org.hpcsite.percola.multigrid;

import java.util.ArrayList;
import java.util.List;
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
  private final List<Field> pieces;
  private final Field parents;
  private final Channel toOwners;
  private final Channel fromOwners;
  // What only the coarsening of weights needs, ending with the edges' sums.
  private final List<Field> scaffold;
  private final Channel edgesToOwners;

  Descent(Backend backend, Level fine, Coarsening plan) {
    this.fine = fine;
    int slots = plan.coarse.ghosts().slots();
    coarse = new Level(backend, plan.coarse, backend.quads(slots));
    coarseB = backend.quads(slots);
    coarseX = backend.quads(slots);
    pieceCount = plan.pieces.count();
    pieces =
        List.of(
            backend.upload(plan.pieces.childStart),
            backend.upload(plan.pieces.child),
            backend.upload(plan.target));
    parents = backend.upload(plan.parents(fine.lastColourStart()));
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
    ops.add(everyPiece(Kernel.COARSEN).on(scaffold).on(coarseB).with(fineDepth));
    ops.addAll(edgesToOwners.carry(edgeSums));
    ops.addAll(toOwners.carry(coarseB));
    ops.add(coarse.everyRow(Kernel.ASSEMBLE).on(edgeSums, coarseB));
    return ops;
  }

  List<Op> restrict(Field b, Field x) {
    List<Op> ops = new ArrayList<>();
    ops.add(everyPiece(Kernel.RESTRICT).on(b, x, coarseB).with(fine.lastColourStart()));
    ops.addAll(toOwners.carry(coarseB));
    return ops;
  }

  /** Corrects all colours but the last, which the next sweep overwrites unread. */
  List<Op> prolong(Field x) {
    List<Op> ops = new ArrayList<>(fromOwners.carry(coarseX));
    ops.add(
        Kernel.PROLONG.over(0, fine.lastColourStart()).on(fine.diagonal(), parents, coarseX, x));
    return ops;
  }

  private Op everyPiece(Kernel kernel) {
    return kernel.over(0, pieceCount).on(fine.matrix()).on(pieces);
  }
}
