package org.hpcsite.site;

/** Whether device buffers are handed to MPI. */
public enum CudaAwareMpi {
  /** If the MPI says that it takes them. */
  ASK,
  /** Always, whatever the MPI says. */
  ON,
  /** Never: they go through the host. */
  OFF,
  /** Ask, and fail if the MPI does not take them. */
  REQUIRE
}
