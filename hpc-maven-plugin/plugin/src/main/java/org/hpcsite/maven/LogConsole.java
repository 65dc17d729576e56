package org.hpcsite.maven;

import org.apache.maven.plugin.logging.Log;
import org.hpcsite.engine.console.Console;

/** Shows the engine's messages in Maven's log. */
record LogConsole(Log log) implements Console {
  @Override
  public void info(String message) {
    log.info(message);
  }

  @Override
  public void warn(String message) {
    log.warn(message);
  }
}
