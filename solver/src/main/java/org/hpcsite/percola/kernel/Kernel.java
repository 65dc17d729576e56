package org.hpcsite.percola.kernel;

import java.util.List;

/**
 * The native loops, in the order of op.h. Each lists its fields, where a matrix stands for four:
 * row starts, columns, weights and diagonal. The folder kernels/ says what each computes.
 */
public enum Kernel {
  /** Takes x. */
  CLEAR,
  /** Takes x, slots, buffer. */
  PACK,
  /** Takes send buffer, receive buffer, route. */
  EXCHANGE,
  /** Takes x, slots, buffer. */
  UNPACK,
  /** Takes diagonal, b, x. */
  START,
  /** Takes matrix, b, x. */
  SWEEP,
  /** Takes matrix, b, x, defects. */
  DEFECT,
  /** Takes child starts, children, targets, defects, coarse b; and the last colour's start. */
  RESTRICT,
  /** Takes diagonal, parents, coarse x, x. */
  PROLONG,
  /**
   * Takes matrix, child starts, children, targets, labels, link starts, links, edge positions, edge
   * sums, coarse sinks; and the level.
   */
  COARSEN,
  /** Takes matrix, edge sums, sinks. */
  ASSEMBLE,
  /** Takes matrix, b. */
  PREPARE,
  /** Takes matrix, x, mobilities. */
  MOBILITY,
  /** Takes matrix, mobilities, local weights. */
  CONDUCT,
  /** Takes local weights, r, z. Gives a sum. */
  FINISH,
  /** Takes matrix, z, v; whether there are end faces; and two scalars. Gives a sum. */
  APPLY,
  /** Takes z, v, next v, w, old w, x; and five scalars. */
  ADVANCE,
  /** Takes w, x; and one scalar. */
  ADD,
  /** Takes matrix, x, r; and whether there are end faces. Gives a sum. */
  RESIDUAL,
  /** Takes x, y; and a bit for each lane. Gives a sum. */
  DOT,
  /** Takes x; and a bit for each lane. Gives a sum. */
  TOTAL;

  /** Returns this kernel over the indices from {@code begin} up to {@code end}, with no fields. */
  public Op over(int begin, int end) {
    return new Op(this, begin, end, 0, List.of());
  }
}
