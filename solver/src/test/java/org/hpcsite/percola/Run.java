package org.hpcsite.percola;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A program to run in a test, with a time limit. */
public final class Run {
  /** How it ended. */
  public record Ended(int status, String out, String err) {}

  private final ProcessBuilder builder;

  private Run(List<String> words) {
    builder = new ProcessBuilder(words);
    builder.environment().keySet().removeIf(name -> name.matches("(SLURM|PERCOLA|OMP)_.*"));
    with("JAVA_HOME", System.getProperty("java.home"));
  }

  public static Run of(String... words) {
    return new Run(new ArrayList<>(List.of(words)));
  }

  /** Returns Debian's launcher for "openmpi" or "mpich", kept to shared memory and loopback. */
  public static Run mpirun(String mpi, int ranks) {
    Run run = of("mpirun." + mpi);
    if (mpi.equals("mpich")) {
      run.and("-hosts", "127.0.0.1", "-localhost", "127.0.0.1");
    }
    return run.and("-n", Integer.toString(ranks))
        .with("UCX_TLS", "self,sm")
        .with("OMPI_ALLOW_RUN_AS_ROOT", "1")
        .with("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")
        .with("OMPI_MCA_rmaps_base_oversubscribe", "1")
        .with("OMPI_MCA_mpi_yield_when_idle", "1")
        .with("OMPI_MCA_pml", "ob1")
        .with("OMPI_MCA_btl", "self,vader")
        .with("OMPI_MCA_oob_tcp_if_include", "lo");
  }

  public Run and(String... words) {
    builder.command().addAll(List.of(words));
    return this;
  }

  public Run with(String variable, String value) {
    builder.environment().put(variable, value);
    return this;
  }

  public Ended end() {
    try {
      Path out = Files.createTempFile("percola", ".out");
      Path err = Files.createTempFile("percola", ".err");
      Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      try {
        process.getOutputStream().close();
        assertThat(process.waitFor(4, TimeUnit.MINUTES)).as("%s ended", builder.command()).isTrue();
        return new Ended(process.exitValue(), Files.readString(out), Files.readString(err));
      } finally {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
        Files.delete(out);
        Files.delete(err);
      }
    } catch (IOException | InterruptedException e) {
      throw new AssertionError("Cannot run " + builder.command(), e);
    }
  }

  /** Returns the standard output of a run that must exit with 0. */
  public String succeed() {
    Ended ended = end();
    assertThat(ended.status).as("%s%n%s%s", builder.command(), ended.out, ended.err).isZero();
    return ended.out;
  }
}
