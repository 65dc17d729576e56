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

  void check(Set<String> given) {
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
      }
    }
    if (!mistakes.isEmpty()) {
      throw new HpcException(String.join("\n", mistakes));
    }
  }
}
