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

template <class Matrix>
struct Defect {
  Matrix a;
  const Quad* b;
  const Quad* x;
  Quad* defect;
  PERCOLA_INLINE void operator()(int i) const {
    Quad d = a.diagonal[i];
    defect[i] = wherePositive(d, b[i] + (a.neighbourSum(i, x) - d * x[i]));
  }
};

// The connected pieces that become the rows of the next level.
struct Pieces {
  const int32_t* childStart;
  const int32_t* child;   // Ascending within a piece, and readable for 4 past the last.
  const int32_t* target;  // The piece's slot in the coarse fields.
};

// Sums the defects of a piece's rows. Finding them here would save a field, but visit the matrix in
// an order that takes up to five times as long.
struct Restrict {
  Pieces pieces;
  const Quad* defect;
  Quad* coarseB;
  // Rows from here on have the colour that was swept last, and so no defect.
  int32_t settled;

  PERCOLA_INLINE void operator()(int piece) const {
    int first = pieces.childStart[piece];
    int end = pieces.childStart[piece + 1];
    // Most pieces have at most four such rows. Taking four with no branch is the fastest.
    Quad sum = splat(0);
    PERCOLA_UNROLL
    for (int c = first; c < first + 4; ++c) sum = sum + term(c, end);
    for (int c = first + 4; row(c, end) < settled; ++c) sum = sum + term(c, end);
    coarseB[pieces.target[piece]] = sum;
  }

  // Past the piece's rows with a defect, this is the slot after the last defect, which holds zero.
  PERCOLA_INLINE int row(int c, int end) const {
    int i = pieces.child[c] | (end - 1 - c) >> 31;
    return uint32_t(i) < uint32_t(settled) ? i : settled;
  }

  PERCOLA_INLINE Quad term(int c, int end) const { return defect[row(c, end)]; }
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
