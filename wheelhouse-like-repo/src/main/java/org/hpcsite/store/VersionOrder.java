package org.hpcsite.store;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Orders versions as their users do: 1.2.0-rc1, 1.2.0, its revision 1.2.0-2, 1.2.1, 1.10.0. */
public final class VersionOrder {
  private static final Pattern PIECE = Pattern.compile("([.+_-]?)(\\d+|[A-Za-z]+)");

  /** In rising order, for two versions that agree up to here. */
  private enum Kind {
    WORD,
    END,
    REVISION,
    NUMBER
  }

  private record Piece(Kind kind, BigInteger number, String word) {}

  private static final Piece END = new Piece(Kind.END, BigInteger.ZERO, "");
  private static final Comparator<Piece> PIECES =
      Comparator.comparing(Piece::kind).thenComparing(Piece::number).thenComparing(Piece::word);

  private VersionOrder() {}

  public static int compare(String a, String b) {
    return Arrays.compare(pieces(a), pieces(b), PIECES);
  }

  private static Piece[] pieces(String version) {
    return Stream.concat(
            PIECE.matcher(version).results().map(found -> piece(found.group(1), found.group(2))),
            Stream.of(END))
        .toArray(Piece[]::new);
  }

  private static Piece piece(String separator, String text) {
    return Character.isDigit(text.charAt(0))
        ? new Piece(separator.equals("-") ? Kind.REVISION : Kind.NUMBER, new BigInteger(text), "")
        : new Piece(Kind.WORD, BigInteger.ZERO, text.toLowerCase(Locale.ROOT));
  }
}
