#include "cuda/kernel_clock.h"

#include <cstdio>

namespace percola {

// Turns a compiler's "... [with Body = a::Sweep<a::Stencil>]" into "Sweep<Stencil>".
static std::string bodyName(const std::string& signature) {
  std::string name;
  size_t wordStart = 0;
  for (char c : signature.substr(signature.rfind("Body = ") + 7)) {
    if (c == ']' || c == ';') break;
    if (c == ':') {
      name.resize(wordStart);
    } else if (c != ' ') {
      name += c;
      if (c == '<' || c == ',') wordStart = name.size();
    }
  }
  return name;
}

KernelClock::~KernelClock() {
  for (const auto& [name, tally] : tallies_) {
    fprintf(stderr, "kernel %s launches %lld rows %lld seconds %.6f\n", name.c_str(),
            static_cast<long long>(tally.launches), static_cast<long long>(tally.rows),
            tally.seconds);
  }
}

void KernelClock::add(const Launch& launch, double seconds) {
  Tally& tally = tallies_[bodyName(launch.signature)];
  tally.launches += 1;
  tally.rows += launch.arguments.op.end - launch.arguments.op.begin;
  tally.seconds += seconds;
}

}  // namespace percola
