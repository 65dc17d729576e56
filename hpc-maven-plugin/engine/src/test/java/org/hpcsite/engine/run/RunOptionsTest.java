package org.hpcsite.engine.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.hpcsite.engine.job.Allocation;
import org.hpcsite.engine.process.Command;
import org.hpcsite.engine.process.Processes;
import org.hpcsite.engine.request.Request;
import org.hpcsite.engine.request.Selection;
import org.hpcsite.engine.request.UserFolders;
import org.hpcsite.problem.HpcException;
import org.hpcsite.site.Recipes;
import org.hpcsite.site.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunOptionsTest {
  private static final Path HOME = Path.of("/home/me");

  private static RunOptions options(String... properties) {
    Map<String, String> given = new HashMap<>(Map.of("hpc.command", "heat"));
    Stream.of(properties)
        .map(property -> property.split("=", 2))
        .forEach(pair -> given.put("hpc." + pair[0], pair[1]));
    Request request =
        new Request(HOME, null, List.of(), null, null, null, Selection.WORKING_FOLDER, true);
    return RunOptions.of(given, request, UserFolders.of(Map.of("HOME", HOME.toString())));
  }

  private static Allocation allocation(String site, String backend, String... properties) {
    Target target = Recipes.builtIn(site).withAccount("demo").target(backend);
    return Allocation.of(target, options(properties).job().request(target, "heat"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a  'b c'\t\"d 'e'\"",
        "a\\ b '' \"\\\"\\$\\x\" c'd'\"e\"",
        "a \\\n  b '$x|;\n' \\>"
      })
  void wordsAreSplitAsBashSplitsThem(String text) {
    String byBash = Processes.output(Command.of("bash", "-c", "printf '[%s]' " + text));

    assertThat("[" + String.join("][", options("command=" + text).command()) + "]")
        .isEqualTo(byBash);
  }

  @Test
  void leadingAssignmentsAreVariablesAndATildeIsHome() {
    RunOptions options = options("command=A=1 B='x y' ~/bin/heat C=2 '~/kept'");

    assertThat(options.variables()).isEqualTo(Map.of("A", "1", "B", "x y"));
    assertThat(options.command()).containsExactly("/home/me/bin/heat", "C=2", "~/kept");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
      command=heat > out            # no shell reads it
      command=heat "$HOME"          # no shell reads it
      command=heat 'open            # never closes it
      command=A=1                   # needs a program
      ranks=1,4                     # -Dhpc.ranks must be a whole number
      time=soon                     # -Dhpc.time: Expected a time
      time=6d                       # -Dhpc.time for a run
      memory=64                     # -Dhpc.memory: Expected a whole number with a unit
      partition=genao               # genoa
      gpus=2                        # Use a partition that has GPUs
      directives=-N 2               # long sbatch options
      directory=nowhere             # must be a folder
      """)
  void aMistakeIsRefusedByName(String property, String message) {
    assertThatThrownBy(() -> allocation("snellius", "cpu", property))
        .isInstanceOf(HpcException.class)
        .hasMessageContaining(message);
  }

  @Test
  void gpusAndTimeAloneSizeAJob() {
    Allocation allocation = allocation("snellius", "h100", "gpus=8", "time=30m");

    assertThat(allocation.options())
        .containsAllEntriesOf(
            Map.of("nodes", "2", "ntasks", "8", "gpus-per-node", "4", "time", "00:30:00"));
    assertThat(allocation.cost().units()).isEqualTo(8 * 192 * 0.5);
  }

  @Test
  void whatTheUserSaysOutranksTheRecipe() {
    Allocation allocation =
        allocation(
            "marcc",
            "cpu",
            "partition=scavenger",
            "qos=mine",
            "constraint=haswell&ib",
            "memory=4G",
            "mail=me@localhost",
            "directives=--exclude a,b --requeue --mail-type=ALL");

    assertThat(allocation.options())
        .containsAllEntriesOf(
            Map.of(
                "partition",
                "scavenger",
                "qos",
                "mine",
                "constraint",
                "haswell&ib",
                "mem",
                "4G",
                "mail-user",
                "me@localhost",
                "mail-type",
                "ALL",
                "exclude",
                "a,b",
                "requeue",
                "true"));
  }
}
