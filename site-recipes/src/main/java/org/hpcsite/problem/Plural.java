package org.hpcsite.problem;

/** Counts things in a message. */
public final class Plural {
  private Plural() {}

  /** Returns "1 run" or "2 runs", for a noun whose plural adds an s. */
  public static String of(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  /** Returns "1 is" or "2 are". */
  public static String are(long number) {
    return number + (number == 1 ? " is" : " are");
  }
}
