package org.hpcsite.project;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hpcsite.project.smoke.SmokeCase;
import org.hpcsite.site.WallTime;
import org.hpcsite.yaml.Checked;
import org.hpcsite.yaml.Form;
import org.hpcsite.yaml.Key;
import org.hpcsite.yaml.Mistakes;
import org.jspecify.annotations.Nullable;

/** A {@link SmokeCase} as it is written. */
record CaseForm(
    @Key(value = "The case's name.", required = true, pattern = Key.NAME) String name,
    @Key(value = "The program and its arguments, a word each.", required = true)
        List<String> command,
    @Key(
            value = "The rank counts, or those of each backend and a default. Default: 1, 2 and 4.",
            min = 1,
            max = 10_000_000,
            single = true,
            keys = Key.NAME,
            bare = DEFAULT)
        Map<String, List<Integer>> ranks,
    @Key(value = "The threads of each rank.", fallback = "1", min = 1, max = 100_000) int threads,
    @Key(
            value = "The time limit of each run. Default: 300s.",
            pattern = "[1-9]\\d{0,5} ?[smh]?",
            expects = "seconds, or a number with a unit such as 90s, 5m or 1h")
        @Nullable String timeout,
    @Key(
            value = "The backends that run this case. Default: all.",
            single = true,
            pattern = Key.NAME)
        List<String> backends,
    @Key(
            value = "Whether each run must be seen to use a GPU, on a backend that has them.",
            fallback = "true")
        boolean usesDevice,
    @Key("The file that values with a json path read.") @Nullable String jsonFile,
    @Key("The values to check.") Map<String, ValueForm> values)
    implements Checked, Form<SmokeCase> {

  private static final String DEFAULT = "default";

  @Override
  public void check(Mistakes mistakes) {
    ranks.forEach(
        (backend, counts) -> {
          if (counts.isEmpty()) {
            mistakes.add(
                "expected at least one rank count, found an empty list.", "ranks", backend);
          }
        });
    values.forEach(
        (key, value) ->
            value
                .rule(jsonFile)
                .mistakes()
                .forEach(mistake -> mistakes.add(mistake + ".", "values", key)));
  }

  @Override
  public SmokeCase meaning() {
    Map<String, List<Integer>> byBackend = new HashMap<>(ranks);
    byBackend.remove(DEFAULT);
    return new SmokeCase(
        name,
        command,
        ranks.getOrDefault(DEFAULT, SmokeCase.DEFAULT_RANKS),
        byBackend,
        threads,
        timeout == null
            ? SmokeCase.DEFAULT_TIMEOUT_SECONDS
            : WallTime.parse(timeout.matches("\\d+") ? timeout + "s" : timeout).seconds(),
        backends,
        usesDevice,
        values.values().stream().map(value -> value.rule(jsonFile)).toList());
  }
}
