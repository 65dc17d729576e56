// The Stokes operator and the vector steps of MINRES. Fields are floats, and sums are in fixed
// point. The residual and the energy are evaluated in double.
#pragma once

#include "kernels/matrix.h"

namespace percola {
inline namespace PERCOLA_LANES {

// The symmetric system [A G; G' 0], with the force along lane 0.
struct Stokes {
  Stencil a;
  bool hasEnds;

  PERCOLA_INLINE float share(int i) const {
    return hasEnds ? expandLane<kShare>(a.weights[i]) : 1.0f;
  }

  // Row i times x, in the precision of Four. Only the lanes that are active mean anything. Built
  // from differences, which are nearly exact, since the neighbours almost cancel the diagonal.
  template <class Four>
  PERCOLA_INLINE Four times(int i, const Quad* x) const {
    const int32_t* n = a.neighbours[i].at;
    Four own = as<Four>(x[i]);
    Four d[6];
    PERCOLA_UNROLL
    for (int e = 0; e < 6; ++e) d[e] = own - as<Four>(x[n[e]]);
    Four across = (d[2] + d[3]) + (d[4] + d[5]);
    Four edges = {6, 6, 6, 6};
    if (hasEnds) {
      Four shares = as<Four>(pick<kShare, kOne, kOne, kOne>(a.weights[i]));
      across = across * shares;
      edges = Four{2, 2, 2, 2} + Four{4, 4, 4, 4} * shares;
    }
    Four viscous = ((d[0] + d[1]) + across) + (as<Four>(a.diagonal[i]) - edges) * own;
    Four gradient = shuffle<0, 2, 7, 7>(shuffle<3, 3, 7, 7>(d[0], d[2]), d[4]);
    Four inflow = (shuffle<0, 0, 0, 0>(d[1], d[1]) + shuffle<1, 1, 1, 1>(d[3], d[3])) +
                  shuffle<2, 2, 2, 2>(d[5], d[5]);
    return shuffle<0, 1, 2, 7>(viscous + gradient, inflow);
  }

  template <class Four>
  static PERCOLA_INLINE Four as(Quad q) {
    if constexpr (sizeof(Four) == sizeof(Quad)) {
      return q;
    } else {
      return widen(q);
    }
  }
};

// Completes the preconditioner, and gives a term of z . r.
struct Finish {
  const float* local;
  const Quad* r;
  Quad* z;
  PERCOLA_INLINE double operator()(int i) const {
    Quad residual = r[i];
    Quad result = shuffle<0, 1, 2, 7>(z[i], z[i] + splat(local[i]) * residual);
    z[i] = result;
    return total(result * residual);
  }
};

// v = scale K z - keep v, and a term of z . v.
struct Apply {
  Stokes k;
  const Quad* z;
  Quad* v;
  float scale;
  float keep;
  PERCOLA_INLINE double operator()(int i) const {
    Quad own = z[i];
    Quad next = splat(scale) * k.times<Quad>(i, z) - splat(keep) * v[i];
    v[i] = wherePositive(k.a.diagonal[i], next);
    return total(own * next);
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
    WideQuad residual = force - k.times<WideQuad>(i, x);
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
