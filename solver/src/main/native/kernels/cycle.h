// The steps of a multigrid cycle.
#pragma once

#include "kernels/matrix.h"

namespace percola {
inline namespace PERCOLA_LANES {

// A Gauss-Seidel sweep over rows whose neighbours are all zero.
struct Start {
  const Quad* diagonal;
  const Quad* b;
  Quad* x;
  PERCOLA_INLINE void operator()(int i) const { x[i] = divideWherePositive(b[i], diagonal[i]); }
};

// A Gauss-Seidel sweep over rows of one colour, no two of which are neighbours.
template <class Matrix>
struct Sweep {
  Matrix a;
  const Quad* b;
  Quad* x;
  PERCOLA_INLINE void operator()(int i) const {
    x[i] = divideWherePositive(b[i] + a.neighbourSum(i, x), a.diagonal[i]);
  }
};

// The connected pieces that become the rows of the next level.
struct Pieces {
  const int32_t* childStart;
  const int32_t* child;   // Ascending within a piece.
  const int32_t* target;  // The piece's slot in the coarse fields.
};

// Sums the residuals of a piece's rows.
template <class Matrix>
struct Restrict {
  Matrix a;
  Pieces pieces;
  const Quad* b;
  const Quad* x;
  Quad* coarseB;
  // Rows from here on have the colour that was swept last, and so no residual.
  int32_t settled;

  PERCOLA_INLINE void operator()(int piece) const {
    Quad sum = splat(0);
    for (int c = pieces.childStart[piece], end = pieces.childStart[piece + 1]; c < end; ++c) {
      int i = pieces.child[c];
      if (i >= settled) break;
      a.prefetch(i);
      Quad d = a.diagonal[i];
      sum = sum + wherePositive(d, b[i] + (a.neighbourSum(i, x) - d * x[i]));
    }
    coarseB[pieces.target[piece]] = sum;
  }
};

struct Prolong {
  const Quad* diagonal;
  const int32_t* parent;
  const Quad* coarseX;
  Quad* x;
  PERCOLA_INLINE void operator()(int i) const {
    x[i] = x[i] + wherePositive(diagonal[i], coarseX[parent[i]]);
  }
};

}  // namespace PERCOLA_LANES
}  // namespace percola
