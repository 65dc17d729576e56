package org.example.gauge;

public final class Gauge {
  private Gauge() {}

  public static int reading() {
    return 1;
  }
}
