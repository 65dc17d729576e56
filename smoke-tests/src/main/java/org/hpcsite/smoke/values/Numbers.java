package org.hpcsite.smoke.values;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers as C, Java, Python and Fortran print them. */
public final class Numbers {
  /** Fortran writes D or Q for E, and drops the letter before a three-digit exponent. */
  private static final Pattern DECIMAL =
      Pattern.compile("([+-]?(?:\\d+\\.?\\d*|\\.\\d+))(?:[EeDdQq]([+-]?\\d{1,9})|([+-]\\d{3}))?");

  private static final Pattern HEXADECIMAL =
      Pattern.compile(
          "[+-]?0[xX](?:\\p{XDigit}+\\.?\\p{XDigit}*|\\.\\p{XDigit}+)[pP][+-]?\\d{1,5}");

  /** A row of stars is how Fortran prints a number that overflows its field. */
  private static final Pattern NOT_FINITE =
      Pattern.compile("(?i)\\b(?:[qs]?nan[qsj]?|inf(?:inity)?j?)(?:16|32|64)?\\b|^\\*+$");

  private static final int LONGEST = 2000;

  private Numbers() {}

  /** Returns the number that the text spells, if it is one within the range of a double. */
  public static Optional<BigDecimal> parse(String text) {
    if (text.length() > LONGEST) {
      return Optional.empty();
    }
    if (HEXADECIMAL.matcher(text).matches()) {
      return Optional.of(Double.parseDouble(text)).filter(Double::isFinite).map(BigDecimal::new);
    }
    Matcher decimal = DECIMAL.matcher(text);
    if (!decimal.matches()) {
      return Optional.empty();
    }
    String exponent = decimal.group(2) != null ? decimal.group(2) : decimal.group(3);
    return Optional.of(new BigDecimal(decimal.group(1) + (exponent == null ? "" : "E" + exponent)))
        .filter(number -> Double.isFinite(number.doubleValue()));
  }

  /** Whether the text is, or holds, a NaN or an infinity. */
  public static boolean notFinite(String text) {
    return NOT_FINITE.matcher(text).find();
  }
}
