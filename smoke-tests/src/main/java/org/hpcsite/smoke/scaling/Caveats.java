package org.hpcsite.smoke.scaling;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hpcsite.smoke.study.Measurement;

/** What a plot puts side by side that is not alike, beyond what the names of its lines say. */
public final class Caveats {
  private Caveats() {}

  /** Returns a sentence for each. */
  public static List<String> of(Chart chart) {
    List<String> caveats = new ArrayList<>();
    List<Series> all = chart.series();
    for (int i = 0; i < all.size(); i++) {
      Series series = all.get(i);
      all.subList(0, i).stream()
          .filter(earlier -> hadOtherInputs(earlier, series))
          .findFirst()
          .ifPresent(
              earlier ->
                  caveats.add(
                      series.name()
                          + " had other inputs or another command than "
                          + earlier.name()
                          + "."));
    }
    Set<List<String>> backends = new HashSet<>();
    for (Series series : all) {
      Measurement sample = series.sample();
      if (backends.add(List.of(sample.site(), sample.backend()))) {
        placements(all.stream().filter(other -> onOneBackend(other, series)).toList(), caveats);
      }
    }
    return caveats;
  }

  /** Variants differ on purpose, and a rung's inputs may hold the path of its build. */
  private static boolean hadOtherInputs(Series one, Series other) {
    Measurement a = one.sample();
    Measurement b = other.sample();
    if (!onOneBackend(one, other) || !Objects.equals(a.variant(), b.variant())) {
      return false;
    }
    Map<List<Integer>, String> inputs = new HashMap<>();
    runs(one).forEach(run -> inputs.put(size(run), run.inputs()));
    return !a.definition().equals(b.definition())
        || (a.key().equals(b.key())
            && runs(other)
                .anyMatch(
                    run -> !inputs.getOrDefault(size(run), run.inputs()).equals(run.inputs())));
  }

  /** Names the runs that were not placed as most were. */
  private static void placements(List<Series> lines, List<String> caveats) {
    Map<String, Long> counts =
        lines.stream()
            .flatMap(Caveats::runs)
            .collect(Collectors.groupingBy(Caveats::place, TreeMap::new, Collectors.counting()));
    String usual = Collections.max(counts.entrySet(), Map.Entry.comparingByValue()).getKey();
    for (Series series : lines) {
      Map<String, Set<String>> odd = new TreeMap<>();
      runs(series)
          .filter(run -> !place(run).equals(usual))
          .forEach(
              run ->
                  odd.computeIfAbsent(place(run), first -> new LinkedHashSet<>())
                      .add(String.valueOf(run.ranks())));
      odd.forEach(
          (place, ranks) ->
              caveats.add(
                  series.name()
                      + " has runs with "
                      + place
                      + " at np="
                      + String.join(", ", ranks)
                      + ", where most have "
                      + usual
                      + "."));
    }
  }

  private static String place(Measurement run) {
    return run.placement().isEmpty()
        ? "the site's defaults"
        : new TreeMap<>(run.placement())
            .entrySet().stream()
                .map(
                    option ->
                        option.getKey().equals("exclusive")
                            ? "exclusive use"
                            : option.getKey() + " " + option.getValue())
                .collect(Collectors.joining(" and "));
  }

  private static boolean onOneBackend(Series one, Series other) {
    return one.sample().site().equals(other.sample().site())
        && one.sample().backend().equals(other.sample().backend());
  }

  private static List<Integer> size(Measurement run) {
    return List.of(run.ranks(), run.nodes(), run.threads());
  }

  private static Stream<Measurement> runs(Series series) {
    return series.rungs().stream().flatMap(rung -> rung.runs().stream());
  }
}
