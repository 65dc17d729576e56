// The Stokes operator and the vector steps of MINRES. Fields are floats; the operator and every
// product that is summed are evaluated in double.
#pragma once

#include "kernels/matrix.h"

namespace percola {
inline namespace PERCOLA_LANES {

// The symmetric system [A G; G' 0], with the force along lane 0.
struct Stokes {
  Stencil a;
  bool hasEnds;

  PERCOLA_INLINE double share(int i) const {
    return hasEnds ? expand(a.weights[i].rest)[kShare] : 1.0f;
  }

  // Row i times x. Only the lanes that are active mean anything.
  PERCOLA_INLINE WideQuad times(int i, const Quad* x) const {
    const int32_t* n = a.neighbours[i].at;
    WideQuad own = widen(x[i]);
    WideQuad after0 = widen(x[n[1]]);
    WideQuad after1 = widen(x[n[3]]);
    WideQuad after2 = widen(x[n[5]]);
    WideQuad along = widen(x[n[0]]) + after0;
    WideQuad across = (widen(x[n[2]]) + after1) + (widen(x[n[4]]) + after2);
    if (hasEnds) across = across * WideQuad{share(i), 1, 1, 1};
    WideQuad before = widen(Quad{x[n[0]][kPressure], x[n[2]][kPressure], x[n[4]][kPressure], 0});
    WideQuad row =
        (widen(a.diagonal[i]) * own - (along + across)) + (wideSplat(own[kPressure]) - before);
    row[kPressure] = (own[0] - after0[0]) + (own[1] - after1[1]) + (own[2] - after2[2]);
    return row;
  }
};

// Completes the preconditioner, and gives a term of z . r.
struct Finish {
  const CellWeights* weights;
  const Quad* r;
  Quad* z;
  PERCOLA_INLINE double operator()(int i) const {
    Quad local = wherePositive(Quad{0, 0, 0, 1}, expand(weights[i].rest));
    static_assert(kLocal == kPressure);
    Quad result = z[i] + local * r[i];
    z[i] = result;
    return total(widen(result) * widen(r[i]));
  }
};

// v = scale K z - keep v, and a term of z . v.
struct Apply {
  Stokes k;
  const Quad* z;
  Quad* v;
  double scale;
  double keep;
  PERCOLA_INLINE double operator()(int i) const {
    WideQuad next = wideSplat(scale) * k.times(i, z) - wideSplat(keep) * widen(v[i]);
    v[i] = wherePositive(k.a.diagonal[i], narrow(next));
    return total(widen(z[i]) * next);
  }
};

// The rest of an iteration in one pass: completes the next Lanczos vector, takes the previous
// iteration's step, and writes the next direction over the oldest.
struct Advance {
  const Quad* z;
  const Quad* v;
  Quad* nextV;
  const Quad* w;
  Quad* oldW;
  Quad* x;
  float ofV, ofZ, ofW, ofOldW, step;
  PERCOLA_INLINE void operator()(int i) const {
    Quad direction = w[i];
    nextV[i] = nextV[i] - splat(ofV) * v[i];
    oldW[i] = splat(ofZ) * z[i] - splat(ofW) * direction - splat(ofOldW) * oldW[i];
    x[i] = x[i] + splat(step) * direction;
  }
};

struct Add {
  const Quad* w;
  Quad* x;
  float step;
  PERCOLA_INLINE void operator()(int i) const { x[i] = x[i] + splat(step) * w[i]; }
};

// r = b - K x, and a term of the energy 2 b . x - x . K x.
struct Residual {
  Stokes k;
  const Quad* x;
  Quad* r;
  PERCOLA_INLINE double operator()(int i) const {
    WideQuad force = {k.share(i), 0, 0, 0};
    WideQuad residual = force - k.times(i, x);
    r[i] = wherePositive(k.a.diagonal[i], narrow(residual));
    return total(widen(x[i]) * (force + residual));
  }
};

// One in the lanes whose bits are set, zero in the others.
PERCOLA_INLINE Quad laneMask(int lanes) {
  return Quad{float(lanes & 1), float(lanes >> 1 & 1), float(lanes >> 2 & 1), float(lanes >> 3)};
}

struct Dot {
  const Quad* x;
  const Quad* y;
  Quad lanes;
  PERCOLA_INLINE double operator()(int i) const { return total(widen(lanes * x[i]) * widen(y[i])); }
};

struct Total {
  const Quad* x;
  Quad lanes;
  PERCOLA_INLINE double operator()(int i) const { return total(widen(lanes * x[i])); }
};

}  // namespace PERCOLA_LANES
}  // namespace percola
