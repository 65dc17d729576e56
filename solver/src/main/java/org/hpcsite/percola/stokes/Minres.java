package org.hpcsite.percola.stokes;

import java.util.List;
import java.util.Locale;
import org.hpcsite.percola.comm.SharedFailure;
import org.hpcsite.percola.geometry.Domain;
import org.hpcsite.percola.geometry.Medium;
import org.hpcsite.percola.kernel.Backend;
import org.hpcsite.percola.kernel.Field;
import org.hpcsite.percola.kernel.Kernel;
import org.hpcsite.percola.kernel.Op;
import org.hpcsite.percola.kernel.Program;
import org.hpcsite.percola.model.Options;
import org.hpcsite.percola.multigrid.Level;
import org.hpcsite.percola.multigrid.Multigrid;

/**
 * Preconditioned MINRES for the Stokes system, on fields of floats with sums in fixed point.
 *
 * <p>The permeability is the energy 2 b·x - x·Kx over the volume, whose error is quadratic in the
 * residual. That is why floats suffice for the vectors. They do limit how far one run can reduce
 * the residual, so a solve that needs more (a sample with a very small k) starts again from its
 * true residual, which is evaluated in double.
 */
final class Minres {
  // The error in the energy is at most about 2 squared residuals among spheres. Behind pinholes it
  // can be a thousand.
  private static final double SAFETY = 10;
  private static final double SAFETY_WITH_PINHOLES = 50;
  private static final double REDUCTION_A_RUN = 2e-6;
  // Lanczos sums are of unit vectors and a well-conditioned matrix.
  private static final double LANCZOS_BOUND = 0x1p20;
  private static final int ALL_LANES = 0b1111;

  /** The programs of an iteration. The vectors swap roles, so odd and even iterations differ. */
  private record Step(Program apply, Program advance, Program precondition, Program add) {}

  /** The solution, and its residual, which is valid once {@link #solve} has returned. */
  final Field x;

  final Field residual;

  private final double leastSafety;
  private final Domain domain;
  private final Options options;
  private final Progress progress;
  private final List<Field> workspace;
  private final Step[] steps = new Step[2];
  private final Program findResidual;
  private final Program restart;
  private final Program residualNorm;
  private double freeEnergy;
  private double energy;
  private int iterations;

  Minres(Backend backend, Multigrid multigrid, Medium medium, Options options, Progress progress) {
    leastSafety = medium.mayHavePinholes() ? SAFETY_WITH_PINHOLES : SAFETY;
    domain = medium.domain(options.axis());
    this.options = options;
    this.progress = progress;
    Level level = multigrid.finest();
    int rows = level.rows();
    int ends = domain.hasEnds() ? 1 : 0;
    x = backend.quads(level.slots());
    Field z = backend.quads(level.slots());
    Field[] v = {backend.quads(rows), backend.quads(rows)};
    Field[] w = {backend.quads(rows), backend.quads(rows)};
    residual = v[0];
    workspace = List.of(z, v[1], w[0], w[1]);
    multigrid.weigh(v[0], z, x);
    for (int now = 0; now < 2; now++) {
      int next = 1 - now;
      steps[now] =
          new Step(
              backend.compile(level.everyRow(Kernel.APPLY).on(z, v[next]).with(ends)),
              backend.compile(
                  Kernel.ADVANCE.over(0, rows).on(z, v[now], v[next], w[now], w[next], x)),
              backend.compile(multigrid.precondition(v[next], z)),
              backend.compile(Kernel.ADD.over(0, rows).on(w[next], x)));
    }
    List<Op> ops = level.halo(x);
    ops.add(level.everyRow(Kernel.RESIDUAL).on(x, residual).with(ends));
    findResidual = backend.compile(ops);
    restart = steps[1].precondition;
    residualNorm = backend.compile(Kernel.DOT.over(0, rows).on(z, residual).with(ALL_LANES));
  }

  /** Returns the permeability. Collective. */
  double solve() {
    findResidual.run();
    while (true) {
      double norm = root(residualNorm.measure());
      if (iterations == 0) {
        freeEnergy = norm * norm;
      }
      if (norm == 0) {
        return energy / (double) domain.volume();
      }
      double left = run(norm);
      energy = findResidual.sum(0x1p16 * freeEnergy);
      // The run went by an estimate of the energy, which may be a little off.
      if (error(left, energy) <= 1.1 * options.tolerance()) {
        return energy / (double) domain.volume();
      }
      restart.run();
    }
  }

  // Iterates from the current residual, and returns the norm of the one that it leaves.
  private double run(double norm) {
    double beta = norm;
    double oldBeta = Double.POSITIVE_INFINITY;
    double eta = norm;
    double cos = 1;
    double oldCos = 1;
    double sin = 0;
    double oldSin = 0;
    // A direction is stored before its pivot is known, and its step is taken an iteration later.
    double pivot = Double.POSITIVE_INFINITY;
    double oldPivot = Double.POSITIVE_INFINITY;
    double pendingStep = 0;
    // The first residual's products with the last two directions give the energy for nothing.
    double gain = 0;
    double oldGain = 0;
    double estimate = energy;
    for (int j = 0; ; j++) {
      requireBudget(eta, estimate);
      Step step = steps[j % 2];
      double alpha = step.apply.sum(LANCZOS_BOUND * beta, 1 / beta, beta / oldBeta) / beta;
      double above = sin * alpha + oldCos * cos * beta;
      double farAbove = oldSin * beta;
      double diagonal = cos * alpha - oldCos * sin * beta;
      step.advance.run(alpha / beta, 1 / beta, above / pivot, farAbove / oldPivot, pendingStep);
      oldBeta = beta;
      beta = root(step.precondition.sum(LANCZOS_BOUND));
      oldPivot = pivot;
      pivot = Math.sqrt(diagonal * diagonal + beta * beta);
      oldCos = cos;
      oldSin = sin;
      cos = diagonal / pivot;
      sin = beta / pivot;
      double newGain = ((j == 0 ? norm : 0) - above * gain - farAbove * oldGain) / pivot;
      oldGain = gain;
      gain = newGain;
      estimate += cos * eta * gain;
      pendingStep = cos * eta / pivot;
      eta *= -sin;
      iterations++;
      double error = error(eta, estimate);
      progress.iteration(
          domain.grid().size(), iterations, estimate / (double) domain.volume(), error);
      if (error <= options.tolerance() || Math.abs(eta) < REDUCTION_A_RUN * norm) {
        step.add.run(pendingStep);
        return eta;
      }
    }
  }

  /**
   * Estimates the relative error in the energy. That is the squared residual over an eigenvalue of
   * the preconditioned system, and small eigenvalues belong to cavities behind narrow throats. They
   * can hide from the iteration, but show in the contrast: the flow that the force would drive if
   * pressure did not hold it back, over the real flow.
   */
  private double error(double residualNorm, double energyNow) {
    if (energyNow <= 0) {
      return Double.POSITIVE_INFINITY;
    }
    double safety = Math.max(leastSafety, freeEnergy / energyNow);
    return safety * residualNorm * residualNorm / energyNow;
  }

  private void requireBudget(double eta, double estimate) {
    if (iterations >= options.maxIterations()) {
      throw new SharedFailure(
          String.format(
              Locale.ROOT,
              "The solve did not converge in %d iterations: the error in k may be"
                  + " %.1e, and the tolerance is %.1e. Allow more iterations (--max-iterations), or"
                  + " loosen the tolerance.",
              iterations,
              error(eta, estimate),
              options.tolerance()));
    }
  }

  private double root(double square) {
    // A Krylov space that is exhausted leaves only rounding, of either sign.
    if (!(square > -1e-12)) {
      throw new SharedFailure(
          "The solve broke down after "
              + iterations
              + " iterations: a squared norm is "
              + square
              + ". This is a fault in percola. Please report it, with the sample.");
    }
    return Math.sqrt(Math.max(0, square));
  }

  int iterations() {
    return iterations;
  }

  /** Returns the fields that are of no use after the solve. */
  List<Field> workspace() {
    return workspace;
  }
}
