package org.hpcsite.project.smoke;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Where a run leaves a value.
 *
 * @param pattern a regular expression whose one group is the value
 * @param json a path into a JSON file, such as {@code timing.steps.0}
 * @param file the file to read, inside the run's folder; without one, a pattern reads the output
 * @param matches what it means when the pattern matches more than once
 */
public record ValueSource(
    @Nullable String pattern, @Nullable String json, @Nullable String file, Matches matches) {

  /** Which of a pattern's matches count. */
  public enum Matches {
    /** Any number of matches, all alike. */
    SAME,
    FIRST,
    LAST,
    /** One match for each rank; rules hold for every one. */
    PER_RANK
  }

  /** A value that the run prints. */
  public static ValueSource printed(String pattern) {
    return new ValueSource(pattern, null, null, Matches.SAME);
  }

  /** A value in a JSON file that the run writes. */
  public static ValueSource written(String file, String json) {
    return new ValueSource(null, json, file, Matches.SAME);
  }

  List<String> mistakes() {
    List<String> mistakes = new ArrayList<>();
    if ((pattern == null) == (json == null)) {
      mistakes.add("needs either pattern or json, and not both");
    }
    if (json != null && file == null) {
      mistakes.add(
          "json needs the file that the run writes: set file here, or jsonFile on the case");
    }
    if (json != null && matches != Matches.SAME) {
      mistakes.add("matches applies to a pattern, not to json");
    }
    if (file != null && (file.startsWith("/") || List.of(file.split("/", -1)).contains(".."))) {
      mistakes.add(
          "file must be inside the run's own folder, where no earlier run can have left it; found "
              + file);
    }
    if (pattern != null) {
      try {
        int groups = Pattern.compile(pattern).matcher("").groupCount();
        if (groups != 1) {
          mistakes.add("pattern needs one group around the value, as in k=(\\S+); found " + groups);
        }
      } catch (PatternSyntaxException e) {
        mistakes.add("pattern is not a regular expression: " + e.getDescription());
      }
    }
    return mistakes;
  }
}
