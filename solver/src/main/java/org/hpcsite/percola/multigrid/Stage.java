package org.hpcsite.percola.multigrid;

import java.util.List;
import org.hpcsite.percola.kernel.Op;

/**
 * One step of a pass over a level, and the exchange that must follow it.
 *
 * @param op the step over the whole level
 * @param planeStart the operation's first index in each plane of the rank's box, and then its end;
 *     empty if the level is not cut into planes
 * @param reach how many planes away an index may read what the stage before wrote
 */
@SuppressWarnings("ArrayRecordComponent")
record Stage(Op op, int[] planeStart, int reach, List<Op> exchange) {
  Stage followedBy(List<Op> newExchange) {
    return new Stage(op, planeStart, reach, newExchange);
  }

  Op onPlanes(int from, int to) {
    return new Op(op.kernel(), planeStart[from], planeStart[to], op.argument(), op.fields());
  }
}
