package org.hpcsite.smoke.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.hpcsite.problem.HpcException;
import org.hpcsite.project.smoke.SmokeCase;
import org.hpcsite.project.smoke.ValueRule;

/**
 * What one run left.
 *
 * @param folder where it ran, which was empty when it started
 * @param log all that it printed
 */
public record RunOutput(Path folder, Path log, int ranks) {
  private static final long MAX_BYTES = 64L << 20;
  private static final int TAIL_BYTES = 4096;

  /** Returns the value, or one for each rank if the rule asks for that. None is empty. */
  public List<String> read(SmokeCase smokeCase, ValueRule rule) throws MissingValue {
    String file = smokeCase.fileOf(rule);
    String where = file == null ? "the output" : file;
    String text = text(file == null ? log : written(file), where);
    String json = rule.json();
    List<String> values =
        json != null ? List.of(JsonValues.find(text, json, where)) : matches(text, rule, where);
    if (values.contains("")) {
      throw new MissingValue("it is empty in " + where);
    }
    return values;
  }

  /** Returns all that the run printed. */
  public String printed() {
    try {
      return text(log, "the output");
    } catch (MissingValue e) {
      throw new HpcException(log + ": " + e.getMessage(), e);
    }
  }

  /** Returns the end of what the run printed. */
  public String tail() {
    try (InputStream in = Files.newInputStream(log)) {
      long skipped = in.skip(Math.max(0, Files.size(log) - TAIL_BYTES));
      String tail = new String(in.readNBytes(TAIL_BYTES), UTF_8);
      return skipped == 0 ? tail : "[...]" + tail;
    } catch (IOException e) {
      throw HpcException.cannot("read " + log, e);
    }
  }

  private Path written(String file) throws MissingValue {
    try {
      Path real = folder.resolve(file).toRealPath();
      if (!real.startsWith(folder.toRealPath())) {
        throw new MissingValue(
            file + " is a link to " + real + ", which an earlier run may have left");
      }
      return real;
    } catch (IOException e) {
      throw new MissingValue("the run did not write " + file + " in its working folder");
    }
  }

  private List<String> matches(String text, ValueRule rule, String where) throws MissingValue {
    String pattern = requireNonNull(rule.pattern());
    List<String> found =
        Pattern.compile(pattern, Pattern.MULTILINE)
            .matcher(text)
            .results()
            .map(match -> Objects.toString(match.group(1), "").strip())
            .toList();
    if (found.isEmpty()) {
      throw new MissingValue("nothing in " + where + " matches " + pattern);
    }
    List<String> distinct = found.stream().distinct().limit(2).toList();
    if (rule.matches() == ValueRule.Matches.SAME && distinct.size() > 1) {
      throw new MissingValue(
          where
              + " gives both "
              + String.join(" and ", distinct)
              + ". If that is meant, set matches to first, last or each");
    }
    if (rule.matches() == ValueRule.Matches.EACH && found.size() != ranks) {
      throw new MissingValue(
          "expected one match for each of "
              + ranks
              + " ranks in "
              + where
              + "; found "
              + found.size());
    }
    return switch (rule.matches()) {
      case SAME, FIRST -> List.of(found.get(0));
      case LAST -> List.of(found.get(found.size() - 1));
      case EACH -> found;
    };
  }

  private static String text(Path file, String where) throws MissingValue {
    try {
      if (!Files.isRegularFile(file) || Files.size(file) > MAX_BYTES) {
        throw new MissingValue(where + " is not a file of at most " + (MAX_BYTES >> 20) + " MiB");
      }
      return new String(Files.readAllBytes(file), UTF_8).replaceFirst("^\uFEFF", "");
    } catch (IOException e) {
      throw HpcException.cannot("read " + file, e);
    }
  }
}
