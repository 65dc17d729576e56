package org.hpcsite.site;

import java.util.Locale;
import org.hpcsite.yaml.Key;
import org.hpcsite.yaml.Shorthand;

/** An amount of memory. Units are powers of 1024, however they are spelled, as in Slurm. */
public record Memory(long mebibytes) {
  @Shorthand
  @Key(
      value = "An amount of memory.",
      pattern = "[1-9]\\d{0,8} ?[MGTmgt](i?[Bb])?",
      expects = "a whole number with a unit, such as 1792M, 336G or 1T")
  static Memory parse(String text) {
    char unit = text.toUpperCase(Locale.ROOT).replaceAll("[\\d ]", "").charAt(0);
    return new Memory(Long.parseLong(text.replaceAll("\\D", "")) << (10 * "MGT".indexOf(unit)));
  }

  /** The amount as Slurm reads it. */
  @Override
  public String toString() {
    return mebibytes % 1024 == 0 ? mebibytes / 1024 + "G" : mebibytes + "M";
  }
}
