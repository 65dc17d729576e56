package org.hpcsite.smoke.values;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the results in a program's output: each number, named by the words before it. What must
 * change with the rank count or the machine is left out: times, speeds, one rank's own lines and
 * the launcher's messages. A mistake here either fails a run or leaves a number unchecked, and the
 * certificate lists those that were checked.
 */
public final class PrintedNumbers {
  /** A number is no part of a name, a version or a path. */
  private static final Pattern NUMBER =
      Pattern.compile(
          "(?i)(?<![\\w./])[+-]?(?:0x[\\da-f.]++p[+-]?\\d++|(?:\\d++(?:\\.\\d++)?+|\\.\\d++)"
              + "(?:\\.?[ed][+-]?\\d++|(?<=\\.\\d{1,40})[+-]\\d{3}\\b)?+(?!\\.\\d)"
              + "|(?:nan|inf(?:inity)?)(?![\\w-]| norm))");

  private static final Pattern NOT_A_RESULT =
      Pattern.compile(
          "(?i)^\\s*(?:srun:|slurmstepd|mpirun:|NOTE: Picked up |(?:\\[[\\d.]+] )?\\[[^\\s\\]]+:\\d+|\\[\\d+])"
              + "|(?<!per )\\b(?:my_?)?(?:rank|proc|process|processor|task|thread|pe)\\b[ =:#(\\[]*+\\d++(?!\\.\\d)");
  private static final Pattern DATE =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\dT?|(?:\\b\\d{1,2} {1,2})?\\b\\d{1,3}:\\d\\d:\\d\\d(?:\\.\\d+)?(?:(?: [A-Z]{3,4})? \\d{4}\\b)?");
  private static final Pattern TERMINAL_COLOUR = Pattern.compile("\\e\\[[\\d;]*m");
  private static final Pattern VARYING_LABEL =
      Pattern.compile(
          "\\b(?:(?:wall|run|cpu)?tim(?:e|es|er|ing)|wall|elapsed|took|duration|seconds|secs|speed|speedup"
              + "|throughput|bandwidth|latency|[kmgt]?flops?|[mg]lups|imbalance|memory|pid|job|version"
              + "|nodes|n?threads|local|per (?:second|rank|process|proc|task)|dims|topology|decomposition"
              + "|(?:process|processor|proc|rank|mpi) grid)\\b");
  private static final Pattern VARYING_UNIT =
      Pattern.compile(
          "(?i)\\s*+(?:[mun\u00b5]?s|secs?|seconds?|minutes?|[kmgt]i?b|[kmgt]?flops?|[mg]lups|\\w++/s(?:ec)?"
              + "|(?:openmp |omp )?threads?|nodes|(?:\\w++ )?(?:per (?:second|rank|process|task)|each))\\b(?!\\s*+=)");
  private static final Pattern RANKS =
      Pattern.compile(
          "(?i)\\s*+(?:mpi )?\\b(?:np|(?:n|num )?(?:ranks?|procs?|process(?:es|ors?)?|tasks?))\\b(?:\\(e?s\\))?");
  private static final Pattern SEPARATOR = Pattern.compile("(?s).*[,;|](?=.*\\p{L})");
  private static final int LONGEST_LABEL = 80;

  private final int ranks;
  private final Map<String, String> found = new LinkedHashMap<>();
  private final Map<String, Integer> uses = new HashMap<>();

  private PrintedNumbers(int ranks) {
    this.ranks = ranks;
  }

  /**
   * Returns the numbers in order, by label. The second with one label is {@code label[2]}. A line
   * that is repeated, as when every rank prints it, counts once.
   *
   * @param ignore patterns for text to remove from each line
   */
  public static Map<String, String> in(String output, int ranks, List<String> ignore) {
    List<Pattern> removed =
        Stream.concat(Stream.of(TERMINAL_COLOUR), ignore.stream().map(Pattern::compile)).toList();
    PrintedNumbers numbers = new PrintedNumbers(ranks);
    for (String line : output.lines().distinct().toList()) {
      String rest = line;
      for (Pattern pattern : removed) {
        rest = pattern.matcher(rest).replaceAll(" ");
      }
      if (!NOT_A_RESULT.matcher(rest).find()) {
        numbers.read(DATE.matcher(rest).replaceAll(" "));
      }
    }
    return numbers.found;
  }

  private void read(String line) {
    Matcher number = NUMBER.matcher(line);
    String label = "number";
    int from = 0;
    while (number.find()) {
      String words = words(line.substring(Math.min(from, number.start()), number.start()));
      // In a row of numbers, or in "2 x 2", all have the first one's label.
      label = words.isEmpty() || (from > 0 && words.equals("x")) ? label : words;
      from = number.end();
      boolean isRankCount = number.group().equals(String.valueOf(ranks));
      Matcher unit = VARYING_UNIT.matcher(line).region(from, line.length());
      Matcher rankUnit = RANKS.matcher(line).region(from, line.length());
      if (unit.lookingAt()) {
        from = unit.end();
      } else if (isRankCount && rankUnit.lookingAt()) {
        from = rankUnit.end();
      } else if (!VARYING_LABEL.matcher(label).find()
          && !(isRankCount && RANKS.matcher(label).find())) {
        int use = uses.merge(label, 1, Integer::sum);
        found.put(use == 1 ? label : label + "[" + use + "]", number.group());
      }
    }
  }

  /** The words of the last clause, in lower case, with wallTime and wall_time taken apart. */
  private static String words(String text) {
    String end = text.substring(Math.max(0, text.length() - LONGEST_LABEL)).replaceAll("\\s+", " ");
    Matcher clause = SEPARATOR.matcher(end);
    return (clause.lookingAt() ? end.substring(clause.end()) : end)
        .replaceAll("(?<=\\p{Ll}{2})(?=\\p{Lu})", " ")
        .toLowerCase(Locale.ROOT)
        .replaceAll("[^\\p{L}\\d]+", " ")
        .strip();
  }
}
