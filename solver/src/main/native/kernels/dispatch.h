// Turns an Op into its kernel's body. Kernel.java lists the fields that each kernel takes.
#pragma once

#include "kernels/copy.h"
#include "kernels/op.h"
#include "kernels/stokes.h"
#include "kernels/sum.h"
#include "kernels/weights.h"

namespace percola {
inline namespace PERCOLA_LANES {

// A field as whichever pointer a body asks for.
struct Field {
  void* address;
  template <class T>
  PERCOLA_INLINE operator T*() const {
    return static_cast<T*>(address);
  }
};

struct Fields {
  const Op& op;
  PERCOLA_INLINE Field operator[](int i) const { return {op.field[i]}; }
  // A matrix is the first four fields: row starts (none for a stencil), columns, weights, diagonal.
  PERCOLA_INLINE bool isStencil() const { return op.field[0] == nullptr; }
  PERCOLA_INLINE Stencil stencil() const { return {(*this)[1], (*this)[2], (*this)[3]}; }
  PERCOLA_INLINE Graph graph() const { return {(*this)[0], (*this)[1], (*this)[2], (*this)[3]}; }
};

#if defined(__CUDACC__)
#pragma nv_exec_check_disable
#endif
template <class Matrix, class Run>
PERCOLA_INLINE void dispatchOn(const Matrix& a, const Op& op, Run& run) {
  Fields f{op};
  if (op.kernel == Kernel::kSweep) {
    run(Sweep<Matrix>{a, f[4], f[5]});
  } else if (op.kernel == Kernel::kDefect) {
    run(Defect<Matrix>{a, f[4], f[5], f[6]});
  } else {
    run(Coarsen<Matrix>{a, {f[4], f[5], f[6]}, f[7], f[8], f[9], f[10], f[11], f[12], op.argument});
  }
}

// Calls run(body) once. The backend then owes body(i) for every i in [op.begin, op.end), in any
// order, and for a body with kSums, accumulate(sum, body(i) * scalars.sumScale). An exchange has no
// body: the backend handles it before it comes here.
#if defined(__CUDACC__)
#pragma nv_exec_check_disable
#endif
template <class Run>
PERCOLA_INLINE void dispatch(const Op& op, const Scalars& scalars, Run& run) {
  Fields f{op};
  const double* s = scalars.value;
  switch (op.kernel) {
    case Kernel::kClear:
      return run(Clear{f[0]});
    case Kernel::kPack:
      return run(Pack{f[0], f[1], f[2]});
    case Kernel::kExchange:
      return;
    case Kernel::kUnpack:
      return run(Unpack{f[0], f[1], f[2]});
    case Kernel::kStart:
      return run(Start{f[0], f[1], f[2]});
    case Kernel::kSweep:
    case Kernel::kDefect:
    case Kernel::kCoarsen:
      return f.isStencil() ? dispatchOn(f.stencil(), op, run) : dispatchOn(f.graph(), op, run);
    case Kernel::kRestrict:
      return run(Restrict{{f[0], f[1], f[2]}, f[3], f[4], op.argument});
    case Kernel::kProlong:
      return run(Prolong{f[0], f[1], f[2], f[3]});
    case Kernel::kAssemble:
      return run(Assemble{f[0], f[2], f[3], f[4], f[5]});
    case Kernel::kPrepare:
      return run(Prepare{f[2], f[3], f[4]});
    case Kernel::kMobility:
      return run(Mobility{f.stencil(), f[4], f[5]});
    case Kernel::kConduct:
      return run(Conduct{f[1], f[2], f[3], f[4], f[5]});
    case Kernel::kFinish:
      return run(Finish{f[0], f[1], f[2]});
    case Kernel::kApply:
      return run(Apply{{f.stencil(), op.argument != 0}, f[4], f[5], float(s[0]), float(s[1])});
    case Kernel::kAdvance:
      return run(Advance{f[0], f[1], f[2], f[3], f[4], f[5], float(s[0]), float(s[1]), float(s[2]),
                         float(s[3]), float(s[4])});
    case Kernel::kAdd:
      return run(Add{f[0], f[1], float(s[0])});
    case Kernel::kResidual:
      return run(Residual{{f.stencil(), op.argument != 0}, f[4], f[5]});
    case Kernel::kDot:
      return run(Dot{f[0], f[1], laneMask(op.argument)});
    case Kernel::kTotal:
      return run(Total{f[0], laneMask(op.argument)});
  }
}

}  // namespace PERCOLA_LANES
}  // namespace percola
