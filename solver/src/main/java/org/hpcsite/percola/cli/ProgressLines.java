package org.hpcsite.percola.cli;

import java.io.PrintWriter;
import java.util.Locale;
import org.hpcsite.percola.model.Size;
import org.hpcsite.percola.stokes.Progress;

/** Prints a line every few seconds, so a short solve prints none. */
final class ProgressLines implements Progress {
  private static final long INTERVAL_NANOS = 3_000_000_000L;

  private final PrintWriter err;
  private long last = System.nanoTime();

  ProgressLines(PrintWriter err) {
    this.err = err;
  }

  @Override
  public void iteration(Size grid, int iteration, double k, double error) {
    long now = System.nanoTime();
    if (now - last >= INTERVAL_NANOS) {
      last = now;
      String state =
          error < 1
              ? String.format(Locale.ROOT, "k is about %.6g, within %.0e", k, error)
              : "k is not yet settled";
      err.println("iteration " + iteration + " on " + grid + ": " + state);
    }
  }
}
