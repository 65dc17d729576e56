package org.hpcsite.percola.multigrid;

import java.util.ArrayList;
import java.util.List;
import org.hpcsite.percola.grid.Box;
import org.hpcsite.percola.kernel.Op;
import org.hpcsite.percola.model.Size;

/**
 * The order in which a pass's stages visit a level.
 *
 * <p>A level larger than the cache is read from memory once for each stage, if each stage runs to
 * its end. As a wavefront it is read once in all: each stage follows a plane behind the one before.
 * Stages stop short of the box's first and last planes, each by a plane more, since those wait for
 * an exchange or for the periodic wrap. These two wedges are then done stage by stage. Every row
 * sees the same values in both orders.
 *
 * @param planes the planes of the box, or 0 to run each stage whole
 * @param stride the planes that a stage advances at a time
 */
record Schedule(int planes, int stride) {
  static final Schedule WHOLE = new Schedule(0, 0);

  private static final int ROWS_IN_CACHE = 1 << 16;
  private static final int ROWS_A_THREAD = 4096;

  /** Chooses the order for the finest level on the host. */
  static Schedule of(Topology level, int threads) {
    Box box = level.box();
    Size size = level.grid().size();
    // Ghosts on any other side would be needed in every plane.
    boolean isSlab = box.length(0) == size.nx() && box.length(1) == size.ny();
    if (!isSlab || level.rows() < ROWS_IN_CACHE) {
      return WHOLE;
    }
    long stride = 1 + (long) ROWS_A_THREAD * threads * box.length(2) / level.rows();
    return stride > box.length(2) / 4 ? WHOLE : new Schedule(box.length(2), (int) stride);
  }

  List<Op> order(List<Stage> stages) {
    int[] lag = new int[stages.size()];
    for (int i = 1; i < lag.length; i++) {
      lag[i] = lag[i - 1] + stages.get(i).reach();
    }
    boolean asWave = planes > 2 * lag[lag.length - 1];
    List<Op> ops = new ArrayList<>();
    for (int front = 0; asWave && front < planes; front += stride) {
      for (int i = 0; i < lag.length; i++) {
        int from = Math.max(front - lag[i], lag[i]);
        int to = Math.min(front + stride, planes) - lag[i];
        if (from < to) {
          ops.add(stages.get(i).onPlanes(from, to));
        }
      }
    }
    for (int i = 0; i < lag.length; i++) {
      Stage stage = stages.get(i);
      if (asWave) {
        ops.add(stage.onPlanes(0, lag[i]));
        ops.add(stage.onPlanes(planes - lag[i], planes));
      } else {
        ops.add(stage.op());
      }
      ops.addAll(stage.exchange());
    }
    return ops;
  }
}
