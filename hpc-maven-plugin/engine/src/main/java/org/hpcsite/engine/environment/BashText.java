package org.hpcsite.engine.environment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import org.hpcsite.problem.HpcException;

/** Reads the bash that is kept in files of its own, where ShellCheck sees it. */
public final class BashText {
  private BashText() {}

  /**
   * Returns the resource beside a class, with a blank line in the place of its first, ShellCheck's.
   */
  public static String of(Class<?> owner, String name) {
    try (InputStream in = requireNonNull(owner.getResourceAsStream(name), name)) {
      String text = new String(in.readAllBytes(), UTF_8);
      return text.substring(text.indexOf('\n'));
    } catch (IOException e) {
      throw HpcException.cannot("read the built-in script " + name, e);
    }
  }
}
