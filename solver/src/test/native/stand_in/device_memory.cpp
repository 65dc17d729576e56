#include "device_memory.h"

#include <sanitizer/asan_interface.h>
#include <sys/mman.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

#include "cuda_runtime_api.h"

namespace {

constexpr size_t kArenaBytes = size_t(1) << 34;
constexpr size_t kAlignment = 256;
// As floats and doubles, not a number. As indices, negative.
constexpr int kGarbage = 0xff;

using Allocations = std::map<const char*, size_t>;

std::recursive_mutex mutex;
char* const arena = static_cast<char*>(
    mmap(nullptr, kArenaBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
size_t arenaUsed = 0;
Allocations onDevice, pinned;

size_t setting(const char* name, size_t otherwise) {
  const char* text = getenv(name);
  return text == nullptr ? otherwise : strtoull(text, nullptr, 10);
}

bool holds(const Allocations& allocations, const void* address, size_t bytes) {
  std::lock_guard<std::recursive_mutex> lock(mutex);
  const char* first = static_cast<const char*>(address);
  auto found = allocations.upper_bound(first);
  if (found == allocations.begin()) return false;
  --found;
  return first + bytes <= found->first + found->second;
}

// Addresses are never used again, and what is freed is spoilt, so a late use shows.
cudaError_t release(Allocations& allocations, void* address) {
  std::lock_guard<std::recursive_mutex> lock(mutex);
  auto found = allocations.find(static_cast<char*>(address));
  if (found == allocations.end()) abort();
  asDevice([&] { memset(address, kGarbage, found->second); });
  ASAN_POISON_MEMORY_REGION(address, found->second);
  allocations.erase(found);
  return cudaSuccess;
}

}  // namespace

bool isDeviceMemory(const void* address, size_t bytes) { return holds(onDevice, address, bytes); }
bool isPinned(const void* address, size_t bytes) { return holds(pinned, address, bytes); }

void asDevice(const std::function<void()>& work) {
  std::lock_guard<std::recursive_mutex> lock(mutex);
  mprotect(arena, arenaUsed, PROT_READ | PROT_WRITE);
  work();
  if (setting("STAND_IN_OPEN_MEMORY", 0) == 0) mprotect(arena, arenaUsed, PROT_NONE);
}

const char* cudaGetErrorString(cudaError_t status) {
  return status == cudaErrorNoDevice ? "no device" : "the stand-in refused";
}

const char* cudaGetErrorName(cudaError_t) { return "stand-in"; }

cudaError_t cudaGetDeviceCount(int* count) {
  if (setting("STAND_IN_GPUS", 1) == 0) return cudaErrorNoDevice;
  *count = int(setting("STAND_IN_GPUS", 1));
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int index) {
  return size_t(index) < setting("STAND_IN_GPUS", 1) ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int index) {
  *properties = {"", {{char(index)}}, 0, 0, 2};
  snprintf(properties->name, sizeof properties->name, "stand-in %d", index);
  return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes*, const void*) {
  return setting("STAND_IN_OLD_GPU", 0) != 0 ? cudaErrorNoKernelImageForDevice : cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  std::lock_guard<std::recursive_mutex> lock(mutex);
  *free = *total = setting("STAND_IN_BYTES", kArenaBytes / 4);
  for (const auto& allocation : onDevice) *free -= allocation.second;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** address, size_t bytes) {
  std::lock_guard<std::recursive_mutex> lock(mutex);
  size_t free, total;
  cudaMemGetInfo(&free, &total);
  if (bytes > free || arenaUsed + bytes + 2 * kAlignment > kArenaBytes) {
    return cudaErrorMemoryAllocation;
  }
  char* start = arena + arenaUsed;
  size_t padded = (bytes / kAlignment + 2) * kAlignment;
  arenaUsed += padded;
  asDevice([&] { memset(start, kGarbage, padded); });
  ASAN_POISON_MEMORY_REGION(start + bytes, padded - bytes);
  if (bytes > 0) onDevice[start] = bytes;
  *address = bytes > 0 ? start : nullptr;
  return cudaSuccess;
}

cudaError_t cudaMallocHost(void** address, size_t bytes) {
  std::lock_guard<std::recursive_mutex> lock(mutex);
  *address = memset(malloc(bytes), kGarbage, bytes);
  pinned[static_cast<char*>(*address)] = bytes;
  return cudaSuccess;
}

cudaError_t cudaFree(void* address) { return release(onDevice, address); }
cudaError_t cudaFreeHost(void* address) { return release(pinned, address); }
