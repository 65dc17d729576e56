package org.example.member;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.example.gauge.Gauge;
import org.junit.jupiter.api.Test;

class GaugeTest {
  @Test
  void readsAboveZero() {
    System.out.println("reading=" + Gauge.reading());
    assertTrue(Gauge.reading() > 0);
  }
}
