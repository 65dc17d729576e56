// Fields in the host's memory.
#pragma once

#include <cstddef>
#include <unordered_map>

namespace percola {

class HostMemory {
 public:
  HostMemory() = default;
  HostMemory(const HostMemory&) = delete;
  ~HostMemory();

  // Zeroed. A large field costs no memory until it is written, and gives it all back on release.
  void* allocate(size_t bytes);
  void release(void* field);

 private:
  struct Block {
    void* base;
    size_t mapped;  // Zero if the block came from calloc.
  };
  static void discard(const Block& block);

  std::unordered_map<void*, Block> blocks_;
  size_t mappings_ = 0;
};

}  // namespace percola
