package org.hpcsite.engine.build;

import java.nio.file.Path;
import java.util.List;
import org.hpcsite.engine.console.Console;
import org.hpcsite.engine.process.Command;
import org.hpcsite.engine.process.Completion;
import org.hpcsite.engine.process.Credentials;
import org.hpcsite.engine.process.Processes;
import org.hpcsite.problem.HpcException;

/** One command of a package's build, under the title that the user sees. */
public record BuildStep(String pack, String title, List<String> command) {

  /** Runs a step's command with its output in the log, and shows the relevant lines if it fails. */
  public static void run(String title, Command command, Path log, Console console) {
    console.step(
        title,
        () -> {
          long start = BuildLog.begin(log, command);
          Completion completion = Processes.runLogged(command, log);
          Credentials.scrub(log);
          if (!completion.succeeded()) {
            throw new HpcException(
                title
                    + " failed with exit code "
                    + completion.exitCode()
                    + ":\n"
                    + BuildLog.excerpt(log, start).indent(2)
                    + "The whole log is "
                    + log);
          }
        });
  }
}
