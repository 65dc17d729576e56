package org.hpcsite.percola.cli;

import java.io.PrintWriter;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.hpcsite.percola.comm.Communicator;
import org.hpcsite.percola.comm.Mpi;
import org.hpcsite.percola.model.PercolaException;

/** Where a command prints: results to {@code out}, and all else to {@code err}. */
record Console(PrintWriter out, PrintWriter err) {
  void line(String format, Object... values) {
    out.println(String.format(Locale.ROOT, format, values));
  }

  /** Reports a failure. Only a fault in percola itself gets a stack trace. */
  void failure(String where, Throwable failure) {
    err.print("percola: " + where);
    if (failure instanceof PercolaException) {
      err.println(failure.getMessage());
    } else if (failure instanceof OutOfMemoryError) {
      err.println("Out of memory. Use more nodes, or a smaller grid.");
    } else {
      failure.printStackTrace(err);
    }
    err.flush();
  }

  /** Runs the work on the launcher's ranks, or alone. */
  <T> T onRanks(Function<Communicator, T> work) {
    AtomicInteger rank = new AtomicInteger();
    return Mpi.run(
        comm -> {
          rank.set(comm.rank());
          return work.apply(comm);
        },
        thrown -> failure("Rank " + rank + ": ", thrown));
  }
}
