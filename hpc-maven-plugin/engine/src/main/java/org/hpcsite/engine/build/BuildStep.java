package org.hpcsite.engine.build;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.hpcsite.engine.console.Console;
import org.hpcsite.engine.process.Command;
import org.hpcsite.engine.process.Completion;
import org.hpcsite.engine.process.Credentials;
import org.hpcsite.engine.process.Processes;
import org.hpcsite.engine.process.Shell;
import org.hpcsite.problem.HpcException;
import org.jspecify.annotations.Nullable;

/**
 * One command of a package's build, under the title that the user sees.
 *
 * @param variables set on top of the job's environment
 * @param folder where it runs, made if need be; by default the job's build folder
 * @param unless a file whose presence in the job shows that the step is done already
 */
public record BuildStep(
    String pack,
    String title,
    List<String> command,
    Map<String, String> variables,
    @Nullable String folder,
    @Nullable String unless) {

  public static BuildStep of(String pack, String title, List<String> command) {
    return new BuildStep(pack, title, command, Map.of(), null, null);
  }

  public BuildStep with(Map<String, String> more) {
    Map<String, String> all = new TreeMap<>(variables);
    all.putAll(more);
    return new BuildStep(pack, title, command, all, folder, unless);
  }

  public BuildStep in(Path newFolder) {
    return new BuildStep(pack, title, command, variables, newFolder.toString(), unless);
  }

  public BuildStep unlessExists(Path file) {
    return new BuildStep(pack, title, command, variables, folder, file.toString());
  }

  /** Returns the step as one could type it. */
  public String line() {
    return (folder == null ? "" : "cd " + Shell.quote(folder) + " && ")
        + Command.of(command).with(variables).line();
  }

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
