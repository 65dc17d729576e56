package org.hpcsite.percola.model;

import java.util.Objects;
import java.util.OptionalInt;

/** How to solve. Immutable: each {@code with} method returns a changed copy. */
public final class Options {
  private static final double TIGHTEST = 1e-10;
  private static final double LOOSEST = 0.1;

  private final Axis axis;
  private final double tolerance;
  private final OptionalInt threads;
  private final int maxIterations;

  private Options(Axis axis, double tolerance, OptionalInt threads, int maxIterations) {
    this.axis = axis;
    this.tolerance = tolerance;
    this.threads = threads;
    this.maxIterations = maxIterations;
  }

  /** Flow along x, a tolerance of 1e-6, the rank's share of the cores, and 500 iterations. */
  public static Options defaults() {
    return new Options(Axis.X, 1e-6, OptionalInt.empty(), 500);
  }

  public Options withAxis(Axis axis) {
    return new Options(Objects.requireNonNull(axis), tolerance, threads, maxIterations);
  }

  /** Sets the relative error in k that the iteration may leave, from 1e-10 to 0.1. */
  public Options withTolerance(double tolerance) {
    if (!(tolerance >= TIGHTEST && tolerance <= LOOSEST)) {
      throw new PercolaException(
          "The tolerance must be from 1e-10 to 0.1, but is " + tolerance + ". The usual is 1e-6.");
    }
    return new Options(axis, tolerance, threads, maxIterations);
  }

  /** Sets the threads of each rank. They change no bit of the result. */
  public Options withThreads(int threads) {
    if (threads < 1 || threads > 1024) {
      throw new PercolaException("The threads must be from 1 to 1024, but are " + threads + ".");
    }
    return new Options(axis, tolerance, OptionalInt.of(threads), maxIterations);
  }

  /** Sets the iterations after which a solve that has not converged fails. */
  public Options withMaxIterations(int maxIterations) {
    if (maxIterations < 1) {
      throw new PercolaException(
          "The iteration limit must be at least 1, but is " + maxIterations + ".");
    }
    return new Options(axis, tolerance, threads, maxIterations);
  }

  public Axis axis() {
    return axis;
  }

  public double tolerance() {
    return tolerance;
  }

  /** Returns the threads of each rank, or nothing if the solver chooses. */
  public OptionalInt threads() {
    return threads;
  }

  public int maxIterations() {
    return maxIterations;
  }
}
