package org.hpcsite.project;

import java.util.Objects;
import java.util.stream.Stream;
import org.hpcsite.project.smoke.Tolerance;
import org.hpcsite.yaml.Checked;
import org.hpcsite.yaml.Form;
import org.hpcsite.yaml.Key;
import org.hpcsite.yaml.Mistakes;
import org.hpcsite.yaml.Shorthand;
import org.jspecify.annotations.Nullable;

/** A {@link Tolerance} as it is written: a word, or one kind of distance with its amount. */
record ToleranceForm(
    @Key(value = "Units in the last place.", min = 0) @Nullable Integer ulps,
    @Key(value = "A fraction of the value.", min = 0) @Nullable Double relative,
    @Key(value = "A difference.", min = 0) @Nullable Double absolute,
    @Nullable Word word)
    implements Checked, Form<Tolerance> {

  enum Word {
    EXACT,
    NONE
  }

  @Shorthand
  static ToleranceForm of(Word word) {
    return new ToleranceForm(null, null, null, word);
  }

  @Override
  public void check(Mistakes mistakes) {
    if (word == null && Stream.of(ulps, relative, absolute).filter(Objects::nonNull).count() != 1) {
      mistakes.add("expected exactly one of ulps, relative and absolute.");
    }
  }

  @Override
  public Tolerance meaning() {
    if (ulps != null) {
      return new Tolerance(Tolerance.Kind.ULPS, ulps);
    }
    if (relative != null) {
      return new Tolerance(Tolerance.Kind.RELATIVE, relative);
    }
    if (absolute != null) {
      return new Tolerance(Tolerance.Kind.ABSOLUTE, absolute);
    }
    return word == Word.EXACT ? Tolerance.EXACT : Tolerance.NONE;
  }
}
