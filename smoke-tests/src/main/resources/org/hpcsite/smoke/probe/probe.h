/* What the probe's parts share. Each fact is one line: FACT, a key and tab-separated fields. */
#ifndef HPCSITE_PROBE_H
#define HPCSITE_PROBE_H

#include "driver.h"

#define FACT "hpcsite-probe\t"

extern struct driver cuda;

/* Starts the driver and counts its devices. Where there is none, says why in reason. */
int count_devices(char* reason, size_t size);

/* Ends the program, naming the call, unless a driver call's result is success. */
void require(int result, const char* call);
#define CUDA(call) require(cuda.call, #call)

/* A device with its primary context, made current. */
struct gpu {
  int device;
  void* context;
};
struct gpu use_gpu(int ordinal);

double seconds(void);

/* Where a message's bytes live, and whether MPI is given device memory itself. */
enum path { HOST, DEVICE_DIRECT, DEVICE_STAGED };

/* Times round trips between pairs of ranks. Collective; rank 0 prints. */
void measure_links(enum path path);

/* Times copies between each pair of this node's GPUs. Needs no MPI. */
void measure_peers(void);

#endif
