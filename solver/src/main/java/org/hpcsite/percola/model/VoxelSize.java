package org.hpcsite.percola.model;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The side of one cell, which turns a permeability in cells² into physical units. */
public record VoxelSize(double metres) {
  private static final double SQUARE_METRES_A_MILLIDARCY = 9.869233e-16;

  // Keyboards give the micro sign, and word processors the Greek letter.
  private static final Pattern LENGTH =
      Pattern.compile(
          "(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,2})?\\h*(nm|[uµ\\u03bc]m|microns?|mm|cm|m)");

  /** Refuses a side that is not above 0. */
  public VoxelSize {
    if (!(metres > 0 && Double.isFinite(metres))) {
      throw new PercolaException("A voxel's size must be above 0, but is " + metres + " m.");
    }
  }

  /** Reads a number and a unit: nm, um (or µm), mm, cm or m. A bare number is refused. */
  public static VoxelSize parse(String text) {
    Matcher length = LENGTH.matcher(text.strip());
    if (!length.matches()) {
      throw new PercolaException(
          "A voxel's size is one number with a decimal point and a unit (nm, um, mm, cm or m),"
              + " such as 5.3um, but is \""
              + text
              + "\".");
    }
    int places =
        switch (length.group(3)) {
          case "m" -> 0;
          case "cm" -> 2;
          case "mm" -> 3;
          case "nm" -> 9;
          default -> 6;
        };
    BigDecimal number =
        new BigDecimal(text.strip().substring(0, length.start(3)).replaceAll("\\h", ""));
    return new VoxelSize(number.movePointLeft(places).doubleValue());
  }

  /** Converts a permeability in cells². */
  public double squareMetres(double k) {
    return k * metres * metres;
  }

  /** Converts a permeability in cells². */
  public double millidarcy(double k) {
    return squareMetres(k) / SQUARE_METRES_A_MILLIDARCY;
  }
}
