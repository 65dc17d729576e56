// Times each launch, for PERCOLA_PROFILE. It waits after every one, so it slows a solve.
#pragma once

#include <map>
#include <string>

#include "cuda/launches.h"

namespace percola {

class KernelClock {
 public:
  // Prints a line for each body to standard error: its launches, rows and seconds.
  ~KernelClock();

  void add(const Launch& launch, double seconds);

 private:
  struct Tally {
    int64_t launches;
    int64_t rows;
    double seconds;
  };

  std::map<std::string, Tally> tallies_;
};

}  // namespace percola
