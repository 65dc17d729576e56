package org.hpcsite.smoke.probe;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.regex.Pattern;
import org.hpcsite.problem.HpcException;

/** Tells a GPU build from a CPU one with no GPU at hand. */
public final class GpuTraces {
  /**
   * The section of nvcc's device code, and the libraries through which a host program reaches a
   * GPU.
   */
  private static final Pattern TRACE =
      Pattern.compile("\\.nv_fatbin|libcu(?:da|dart|blas|fft|sparse|solver)\\.so|libnvrtc\\.so");

  /** Programs in these can compile kernels as they run. */
  private static final Pattern COMPILED_LATER = Pattern.compile(".*\\.(?:py|jl|ptx|cubin|fatbin)");

  private static final int CHUNK = 1 << 20;
  private static final int OVERLAP = 32;

  private GpuTraces() {}

  /** Whether anything in the tree could reach a GPU. */
  public static boolean foundIn(Path tree, Collection<String> files) {
    return files.stream().anyMatch(COMPILED_LATER.asMatchPredicate())
        || files.stream()
            .map(tree::resolve)
            .filter(Files::isRegularFile)
            .anyMatch(GpuTraces::hasTrace);
  }

  private static boolean hasTrace(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      String text = latin1(in.readNBytes(4));
      if (!text.equals("\177ELF")) {
        return false;
      }
      for (byte[] chunk = in.readNBytes(CHUNK); chunk.length > 0; chunk = in.readNBytes(CHUNK)) {
        text = text.substring(Math.max(0, text.length() - OVERLAP)) + latin1(chunk);
        if (TRACE.matcher(text).find()) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      throw HpcException.cannot("read " + file, e);
    }
  }

  private static String latin1(byte[] bytes) {
    return new String(bytes, StandardCharsets.ISO_8859_1);
  }
}
