package org.hpcsite.project;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.hpcsite.site.Backend;
import org.hpcsite.yaml.Checked;
import org.hpcsite.yaml.Key;
import org.hpcsite.yaml.Mistakes;

/** A command that must succeed on a fresh build before it is published. */
public record InstallCheck(
    @Key(value = "The check's name.", required = true, pattern = Key.LINE) String name,
    @Key(value = "The program and its arguments, a word each.", required = true)
        List<String> command,
    @Key(
            value =
                "Regular expressions that its output must hold. {backend} is the backend's name, and"
                    + " {device} is none or cuda.",
            single = true)
        List<String> prints,
    @Key("Run it only where the backend's device is present.") boolean needsDevice)
    implements Checked {

  /** What the output must hold for this backend. {@code ^} and {@code $} match at each line. */
  public List<Pattern> patterns(Backend backend) {
    String device = backend.device().name().toLowerCase(Locale.ROOT);
    return prints.stream().map(text -> compile(text, backend.name(), device)).toList();
  }

  private static Pattern compile(String text, String backend, String device) {
    String literal = backend.replace(".", "\\.").replace("+", "\\+");
    return Pattern.compile(
        text.replace("{backend}", literal).replace("{device}", device), Pattern.MULTILINE);
  }

  @Override
  public void check(Mistakes mistakes) {
    for (int i = 0; i < prints.size(); i++) {
      try {
        compile(prints.get(i), "cpu", "none");
      } catch (PatternSyntaxException e) {
        mistakes.add("not a regular expression: " + e.getDescription() + ".", "prints", i);
      }
    }
  }
}
