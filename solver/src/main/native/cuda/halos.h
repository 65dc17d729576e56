// Moves halos between the devices of ranks.
#pragma once

#include "backend/backend.h"
#include "cuda/stream.h"

namespace percola {

enum class HaloPath { kNone, kDevice, kPinned };

// Asks the transport whether it takes device memory, unless HPC_CUDA_AWARE_MPI says on or off.
// With require, an MPI that does not is an error.
HaloPath chooseHaloPath(const Transport* transport);

const char* nameOf(HaloPath path);

class Halos {
 public:
  Halos(Backend& backend, const Stream& stream, HaloPath path)
      : backend_(backend), stream_(stream), path_(path) {}

  // Runs an exchange after all that is on the stream. What is queued later sees the new values.
  void exchange(const Op& op);

 private:
  struct Staging {
    PinnedMemory memory;
    size_t bytes = 0;
  };

  void* reserve(Staging& staging, size_t bytes);

  Backend& backend_;
  const Stream& stream_;
  HaloPath path_;
  Staging send_;
  Staging receive_;
};

}  // namespace percola
