// Prints the first GPU's architecture, its free GiB, and the GB/s (read plus written) of a copy
// within its memory. Exits with 2 if there is no GPU.
#include <algorithm>
#include <chrono>
#include <cstdio>

#include "cuda/stream.h"

using namespace percola;

static double copyBandwidth(size_t bytes) {
  Stream stream;
  DeviceMemory from = stream.allocate(bytes), to = stream.allocate(bytes);
  double best = 0;
  for (int repeat = 0; repeat < 10; ++repeat) {
    stream.wait();
    auto start = std::chrono::steady_clock::now();
    check(cudaMemcpyAsync(to.get(), from.get(), bytes, cudaMemcpyDeviceToDevice, stream.get()),
          "copy");
    stream.wait();
    std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    best = std::max(best, 2e-9 * double(bytes) / seconds.count());
  }
  return best;
}

int main() {
  cudaDeviceProp properties{};
  cudaError_t status = cudaGetDeviceProperties(&properties, 0);
  if (status != cudaSuccess) {
    fprintf(stderr, "No GPU: %s.\n", cudaGetErrorString(status));
    return 2;
  }
  size_t free = 0, total = 0;
  check(cudaMemGetInfo(&free, &total), "ask for the free memory");
  printf("%d %zu %.0f %s\n", 10 * properties.major + properties.minor, free >> 30,
         copyBandwidth(std::min(free / 4, size_t(2) << 30)), properties.name);
}
