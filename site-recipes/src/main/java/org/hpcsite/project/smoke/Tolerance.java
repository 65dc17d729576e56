package org.hpcsite.project.smoke;

/**
 * How far apart two values may be.
 *
 * @param amount a count of ulps, a fraction or a difference; zero for the kinds that have none
 */
public record Tolerance(Kind kind, double amount) {

  public static final Tolerance EXACT = new Tolerance(Kind.EXACT, 0);
  public static final Tolerance NONE = new Tolerance(Kind.NONE, 0);

  /** The ways to measure a distance. {@link #NONE} means that the values are not compared. */
  public enum Kind {
    NONE,
    EXACT,
    ULPS,
    RELATIVE,
    ABSOLUTE
  }

  public Tolerance {
    if (!Double.isFinite(amount) || amount < 0) {
      throw new IllegalArgumentException(
          "a tolerance must be a finite number, zero or more; found " + amount);
    }
  }

  /** Whether this asks for a comparison at all. */
  public boolean compares() {
    return kind != Kind.NONE;
  }

  /** The tolerance in a few words, such as "within 4 ulps". */
  public String describe() {
    return switch (kind) {
      case NONE -> "not compared";
      case EXACT -> "exactly";
      case ULPS -> "within " + (long) amount + (amount == 1 ? " ulp" : " ulps");
      case RELATIVE -> "within " + amount + " relative";
      case ABSOLUTE -> "within " + amount + " absolute";
    };
  }
}
