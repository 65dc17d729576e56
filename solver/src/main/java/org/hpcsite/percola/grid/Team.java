package org.hpcsite.percola.grid;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The threads that share a rank's set-up work. */
public record Team(int threads) {
  // With less work than this a thread, starting the thread costs more than it saves.
  private static final long LEAST_WORK = 50_000;

  /** Work on the items from {@code from} up to {@code to}. */
  public interface Share {
    void run(int from, int to);
  }

  /**
   * Splits the items from {@code from} up to {@code to} into ranges, and waits for them all.
   *
   * @param work about how many cells the items hold in all
   */
  public void split(int from, int to, long work, Share share) {
    int parts = (int) Math.max(1, Math.min(Math.min(threads, to - from), work / LEAST_WORK));
    AtomicReference<Throwable> failure = new AtomicReference<>();
    Thread[] helpers = new Thread[parts - 1];
    for (int part = 1; part < parts; part++) {
      int begin = from + (int) ((long) (to - from) * part / parts);
      int end = from + (int) ((long) (to - from) * (part + 1) / parts);
      Thread helper = new Thread(() -> share.run(begin, end), "percola set-up");
      helper.setUncaughtExceptionHandler((thread, thrown) -> failure.set(thrown));
      helper.start();
      helpers[part - 1] = helper;
    }
    try {
      share.run(from, from + (to - from) / parts);
    } finally {
      awaitAll(helpers);
    }
    rethrow(failure.get());
  }

  /** Waits for threads that use the caller's memory, even when interrupted. */
  public static void awaitAll(Thread[] threads) {
    boolean interrupted = false;
    for (Thread thread : threads) {
      while (thread.isAlive()) {
        try {
          thread.join();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Throws what another thread threw, if anything. */
  public static void rethrow(@Nullable Throwable failure) {
    if (failure instanceof RuntimeException exception) {
      throw exception;
    }
    if (failure != null) {
      throw (Error) failure;
    }
  }
}
