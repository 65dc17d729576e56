package org.hpcsite.smoke.probe;

import java.util.List;

/**
 * A GPU, as its driver describes it.
 *
 * @param address on its node's PCI bus
 * @param architecture such as 90, for sm_90
 */
public record Gpu(String name, String address, int architecture) {

  static Gpu of(List<String> fields) {
    return new Gpu(fields.get(0), fields.get(1), Integer.parseInt(fields.get(2)));
  }

  /** Whether machine code built for an architecture runs here with no recompiling by the driver. */
  boolean runs(int built) {
    return architecture / 10 == built / 10 && architecture >= built;
  }

  public String describe() {
    return name + " (sm_" + architecture + ", " + address + ")";
  }
}
