package org.hpcsite.percola.geometry;

/**
 * A face that a flat wall cuts or passes near. Its unknown is the mean velocity over the face, and
 * beside a wall the velocity is proportional to the distance from it: the diagonal is chosen so
 * that the stencil is exact for that profile.
 */
final class CutFace {
  /** No face is closed at this distance from a wall. */
  static final double ALWAYS_OPEN = 0.01;

  /** Every face is closed at this depth in the solid, just over half a diagonal. */
  static final double ALWAYS_CLOSED = -0.71;

  /** No face feels a wall at this distance. */
  static final double REACH = 1.71;

  private static final double LEAST_MEAN = 1e-3;
  private static final double LEAST_SLOPE = 1e-4;

  private CutFace() {}

  /**
   * Returns whether enough of the face is in the fluid.
   *
   * @param s the signed distance of the face's centre from the wall, positive in the fluid
   * @param a the wall's unit normal along one axis of the face
   * @param b the same along the other
   */
  static boolean isOpen(double s, double a, double b) {
    double p = slope(a);
    double q = slope(b);
    return scaledMean(s, p, q) >= LEAST_MEAN * 12 * p * q;
  }

  /** Returns what the wall adds to an open face's diagonal; {@code n} is the normal across it. */
  static double excess(double s, double n, double a, double b) {
    double p = slope(a);
    double q = slope(b);
    double around = aside(s, n, p, q) + aside(s, a, p, q) + aside(s, b, p, q);
    double excess = around / scaledMean(s, p, q) - 6;
    return excess > 0 ? excess : 0;
  }

  private static double aside(double s, double step, double p, double q) {
    return scaledMean(s + step, p, q) + scaledMean(s - step, p, q);
  }

  private static double slope(double component) {
    double size = Math.abs(component);
    return size > LEAST_SLOPE ? size : LEAST_SLOPE;
  }

  // The mean over the face of the positive part of the distance, times 12 p q. It has no branch,
  // since none could be predicted: t + |t| is twice the positive part of t.
  private static double scaledMean(double s, double p, double q) {
    double depth = Math.abs(s);
    double outer = 0.5 * (p + q) - depth;
    return 6 * p * q * (s + depth) + (cube(outer) - cube(outer - p) - cube(outer - q));
  }

  private static double cube(double t) {
    return (t + Math.abs(t)) * t * t;
  }
}
