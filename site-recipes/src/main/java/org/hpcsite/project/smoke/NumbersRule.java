package org.hpcsite.project.smoke;

import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.hpcsite.yaml.Checked;
import org.hpcsite.yaml.Key;
import org.hpcsite.yaml.Mistakes;

/** A rule for all the numbers that a program prints, for a case that cannot name its values. */
public record NumbersRule(
    @Key(value = "The rule across rank counts, backends and revisions.", required = true)
        Tolerance agree,
    @Key(
            value = "A difference that always passes, for numbers that are only round-off.",
            fallback = "0",
            min = 0)
        double negligible,
    @Key(value = "Regular expressions for text to remove from each line first.", single = true)
        List<String> ignore)
    implements Checked {

  @Override
  public void check(Mistakes mistakes) {
    if (!agree.compares()) {
      mistakes.add("agree cannot be none: remove numbers instead", "agree");
    }
    checkPatterns(ignore, "ignore", mistakes);
  }

  static void checkPatterns(List<String> patterns, String key, Mistakes mistakes) {
    for (int i = 0; i < patterns.size(); i++) {
      try {
        if (Pattern.compile(patterns.get(i)).matcher("").matches()) {
          mistakes.add("this pattern matches where there is no text. Make it name some.", key, i);
        }
      } catch (PatternSyntaxException e) {
        mistakes.add("not a regular expression: " + e.getDescription(), key, i);
      }
    }
  }
}
