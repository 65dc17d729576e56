package org.hpcsite.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import org.hpcsite.problem.HpcException;

/** Reads the files that ship in the product's jars. Each lies beside the class that owns it. */
public final class Resources {
  private Resources() {}

  public static byte[] bytes(Class<?> owner, String name) {
    try (InputStream in = requireNonNull(owner.getResourceAsStream(name), name)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw HpcException.cannot("read the built-in file " + name, e);
    }
  }

  public static String text(Class<?> owner, String name) {
    return new String(bytes(owner, name), UTF_8);
  }
}
