// Call no function here that is not always inlined: the linker would keep one copy for both builds
// of this file, and it might be the one with AVX2.
#include "cpu/loops.h"

#include "kernels/dispatch.h"

namespace percola {
namespace {

struct Range {
  int begin;
  int end;
  double sumScale;
  Sum result;

  // The body is copied: the compiler then knows that no store can change its pointers.
  template <class Body>
  __attribute__((noinline)) void operator()(const Body& shared) {
    const Body body = shared;
    const double scale = sumScale;
    Sum sum{};
    for (int i = begin, last = end; i < last; ++i) {
      if constexpr (kSums<Body>) {
        accumulate(sum, body(i) * scale);
      } else {
        body(i);
      }
    }
    result = sum;
  }
};

}  // namespace

Sum PERCOLA_LOOP(const Op& op, const Scalars& scalars, int begin, int end) {
  Range range{begin, end, scalars.sumScale, {}};
  dispatch(op, scalars, range);
  return range.result;
}

}  // namespace percola
