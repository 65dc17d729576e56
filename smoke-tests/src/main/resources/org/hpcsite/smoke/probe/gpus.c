/* The node's GPUs: finding them, and the peer-to-peer matrix between them. */
#include <stdlib.h>

#include "probe.h"

struct driver cuda;

enum { PEER_BYTES = 32 << 20, PEER_ROUNDS = 5 };

static const char* error_name(int result) {
  const char* name = NULL;
  return cuda.cuGetErrorName(result, &name) == 0 ? name : "an unknown error";
}

void require(int result, const char* call) {
  if (result != 0) {
    fprintf(stderr, "site probe: %s gave %s\n", call, error_name(result));
    exit(1);
  }
}

int count_devices(char* reason, size_t size) {
  if (!open_driver(&cuda, RTLD_GLOBAL)) {
    snprintf(reason, size, "no NVIDIA driver (libcuda.so.1)");
    return 0;
  }
  int count = 0;
  int result = cuda.cuInit(0);
  if (result != 0) {
    snprintf(reason, size, "the NVIDIA driver answers %s", error_name(result));
    return 0;
  }
  CUDA(cuDeviceGetCount(&count));
  snprintf(reason, size, "the NVIDIA driver shows no device");
  return count;
}

struct gpu use_gpu(int ordinal) {
  struct gpu gpu;
  CUDA(cuDeviceGet(&gpu.device, ordinal));
  CUDA(cuDevicePrimaryCtxRetain(&gpu.context, gpu.device));
  CUDA(cuCtxSetCurrent(gpu.context));
  return gpu;
}

struct peer {
  struct gpu gpu;
  device_pointer memory;
};

static double best_copy(const struct peer* from, const struct peer* to, size_t bytes) {
  double best = 1e30;
  for (int round = 0; round < PEER_ROUNDS; round++) {
    double start = seconds();
    CUDA(cuMemcpyPeer(to->memory, to->gpu.context, from->memory, from->gpu.context, bytes));
    CUDA(cuCtxSynchronize());
    double took = seconds() - start;
    best = took < best ? took : best;
  }
  return best;
}

void measure_peers(void) {
  char text[160];
  int count = count_devices(text, sizeof text);
  struct peer peers[count + 1];
  for (int i = 0; i < count; i++) {
    peers[i].gpu = use_gpu(i);
    CUDA(cuMemAlloc_v2(&peers[i].memory, PEER_BYTES));
  }
  for (int i = 0; i < count; i++) {
    CUDA(cuCtxSetCurrent(peers[i].gpu.context));
    for (int j = 0; j < count; j++) {
      if (i == j) {
        continue;
      }
      int direct = 0;
      CUDA(cuDeviceCanAccessPeer(&direct, peers[i].gpu.device, peers[j].gpu.device));
      /* Over PCIe a device takes eight peers at most; the copy then goes through the host. */
      direct = direct && cuda.cuCtxEnablePeerAccess(peers[j].gpu.context, 0) == 0;
      double latency = best_copy(&peers[i], &peers[j], 8);
      double bandwidth = PEER_BYTES / best_copy(&peers[i], &peers[j], PEER_BYTES);
      printf(FACT "link\t%s\t%d\t%d\t%.4g\t%.4g\n", direct ? "PEER_DIRECT" : "PEER_STAGED", i, j,
             latency * 1e6, bandwidth / 1e9);
    }
  }
}
