#include "cpu/host_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace percola {

constexpr size_t kHugePage = size_t(2) << 20;

// The address sanitizer guards the ends of what comes from the heap, but not of a mapping.
#if defined(__SANITIZE_ADDRESS__)
constexpr size_t kLeastMapped = SIZE_MAX;
#else
constexpr size_t kLeastMapped = kHugePage / 16;
#endif

HostMemory::~HostMemory() {
  for (const auto& entry : blocks_) discard(entry.second);
}

void* HostMemory::allocate(size_t bytes) {
  if (bytes < kLeastMapped) {
    void* field = calloc(1, std::max<size_t>(bytes, 1));
    if (field == nullptr) throw std::bad_alloc();
    blocks_[field] = {field, 0};
    return field;
  }
  // Fields that start alike within a page would compete for the same cache sets.
  size_t stagger = mappings_++ % 32 * (4096 + 320) / 64 * 64;
  size_t mapped = bytes + stagger + kHugePage;
  void* base = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (base == MAP_FAILED) throw std::bad_alloc();
  char* start = static_cast<char*>(base) + (-reinterpret_cast<uintptr_t>(base) & (kHugePage - 1));
  // Only a hint: without huge pages the solve is slower and otherwise the same.
  madvise(start, (bytes + stagger) / kHugePage * kHugePage, MADV_HUGEPAGE);
  blocks_[start + stagger] = {base, mapped};
  return start + stagger;
}

void HostMemory::release(void* field) {
  discard(blocks_.at(field));
  blocks_.erase(field);
}

void HostMemory::discard(const Block& block) {
  if (block.mapped == 0) {
    free(block.base);
  } else {
    munmap(block.base, block.mapped);
  }
}

}  // namespace percola
