// What Java records and a backend replays. Plain data, so that it can be copied to a device.
#pragma once

#include <cstdint>

namespace percola {

// In the order of Kernel.java.
enum class Kernel : int32_t {
  kClear,
  kPack,
  kExchange,
  kUnpack,
  kStart,
  kSweep,
  kDefect,
  kRestrict,
  kProlong,
  kCoarsen,
  kAssemble,
  kPrepare,
  kMobility,
  kConduct,
  kFinish,
  kApply,
  kAdvance,
  kAdd,
  kResidual,
  kDot,
  kTotal,
};

constexpr int kFields = 13;
constexpr int kScalars = 6;

// One kernel over the indices [begin, end), which are independent of one another.
struct Op {
  Kernel kernel;
  int32_t begin;
  int32_t end;
  int32_t argument;
  void* field[kFields];
};

// The numbers that change from one run of a program to the next.
struct Scalars {
  // What a sum's terms are multiplied by to bring them inside ±2^51: a power of two.
  double sumScale;
  double value[kScalars];
};

// A sum in fixed point. Partial sums merge by wrapping integer addition, in any order.
struct Sum {
  uint64_t high;
  uint64_t low;
  // Not zero if a term was out of range or not a number. Merges by bitwise or.
  uint64_t overflow;
};

}  // namespace percola
