package org.hpcsite.maven;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.hpcsite.problem.HpcException;
import org.hpcsite.problem.Suggestions;

/** The properties that any goal of the plugin reads. Maven would ignore a mistyped one. */
record KnownProperties(Set<String> names) {
  private static final String PREFIX = "hpc.";
  private static final Set<String> UNPREFIXED = Set.of("site", "backend");

  static KnownProperties of(PluginDescriptor plugin) {
    return new KnownProperties(
        plugin.getMojos().stream()
            .filter(mojo -> mojo.getParameters() != null)
            .flatMap(mojo -> mojo.getParameters().stream())
            .map(parameter -> parameter.getExpression())
            .filter(Objects::nonNull)
            .map(expression -> expression.replaceAll("^\\$\\{|}$", ""))
            .collect(Collectors.toSet()));
  }

  /**
   * Refuses a property that starts like ours and is not, and one that misses ours only by its
   * prefix, its case or a plural. Ignored, -Dtag=v1 would queue a development build.
   *
   * @param ofThePom the properties that the project's POM may read for its own ends
   */
  void check(Set<String> given, Set<String> ofThePom) {
    List<String> mistakes = new ArrayList<>();
    for (String name : new TreeSet<>(given)) {
      if (name.toLowerCase(Locale.ROOT).startsWith(PREFIX) && !names.contains(name)) {
        String bare = name.substring(PREFIX.length());
        Optional<String> meant =
            names.contains(bare) ? Optional.of(bare) : Suggestions.nearest(name, names);
        mistakes.add(
            "No goal has the property "
                + name
                + ". "
                + meant
                    .map(found -> "Did you mean -D" + found + "?")
                    .orElse("mvn hpc:help -Ddetail lists them."));
      } else if (!names.contains(name) && !ofThePom.contains(name)) {
        names.stream()
            .filter(ours -> ours.startsWith(PREFIX) || UNPREFIXED.contains(ours))
            .filter(ours -> stem(ours).equals(stem(name)))
            .forEach(
                ours ->
                    mistakes.add(
                        "No goal has the property " + name + ". Did you mean -D" + ours + "?"));
      }
    }
    if (!mistakes.isEmpty()) {
      throw new HpcException(String.join("\n", mistakes));
    }
  }

  private static String stem(String property) {
    return property.toLowerCase(Locale.ROOT).replaceAll("^(hpc|hcp)[._:-]?|s$", "");
  }
}
