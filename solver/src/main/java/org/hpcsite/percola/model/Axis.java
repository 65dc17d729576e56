package org.hpcsite.percola.model;

import java.util.Locale;

/** A direction of the grid. */
public enum Axis {
  X(0),
  Y(1),
  Z(2);

  private final int index;

  Axis(int index) {
    this.index = index;
  }

  /** Returns 0, 1 or 2. */
  public int index() {
    return index;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
