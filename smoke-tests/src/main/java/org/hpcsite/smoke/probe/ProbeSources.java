package org.hpcsite.smoke.probe;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.hpcsite.files.AtomicFiles;
import org.hpcsite.problem.HpcException;

/** The C sources that a certification compiles with the locked toolchain. */
public final class ProbeSources {
  /** The site probe, an MPI program. */
  public static final List<String> PROBE = List.of("probe.c", "links.c", "gpus.c");

  /** The library that is preloaded into the program under test. */
  public static final String WITNESS = "witness.c";

  /** The script that preloads it. */
  public static final String OBSERVE = "observe.sh";

  private ProbeSources() {}

  /** Writes every source and header into a folder. */
  public static void unpack(Path folder) {
    Stream.concat(PROBE.stream(), Stream.of(WITNESS, OBSERVE, "probe.h", "driver.h"))
        .forEach(name -> AtomicFiles.write(folder.resolve(name), bytes(name)));
  }

  private static byte[] bytes(String name) {
    try (InputStream in = requireNonNull(ProbeSources.class.getResourceAsStream(name), name)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw HpcException.cannot("read the probe's " + name, e);
    }
  }
}
