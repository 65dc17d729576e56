// The two forms of a level's matrix. Each holds four decoupled Laplacians, one a lane: a diagonal
// minus weighted neighbours. A lane whose diagonal is zero is inactive and holds zero.
#pragma once

#include <cstddef>

#include "kernels/quad.h"

namespace percola {
inline namespace PERCOLA_LANES {

// The neighbours of a cell: before and after it along the axes of lanes 0, 1 and 2. A missing
// neighbour names a slot that always holds zero.
struct alignas(8) Neighbours {
  int32_t at[6];
};

// The pressure's weight on each of a cell's six edges, and two more numbers of the cell.
struct alignas(16) CellWeights {
  ShortQuad first;  // Edges 0 to 3.
  ShortQuad rest;   // Edges 4 and 5, then kShare and kLocal.
};

// The part of a whole control volume that the face of lane 0 has: a half at a permeameter's ends.
constexpr int kShare = 2;
// The weight of the cell's own residual in the pressure preconditioner.
constexpr int kLocal = 3;

// The finest level. A velocity's edges weigh 1, or the face's share across the flow.
struct Stencil {
  const Neighbours* neighbours;
  const CellWeights* weights;
  const Quad* diagonal;

  PERCOLA_INLINE void edgeWeights(int i, Quad (&w)[6]) const {
    CellWeights packed = weights[i];
    Quad first = expand(packed.first);
    Quad rest = expand(packed.rest);
    Quad along = splat(1);
    Quad across = along;
    across[0] = rest[kShare];
    w[0] = w[1] = along;
    w[2] = w[3] = w[4] = w[5] = across;
    w[0][kPressure] = first[0];
    w[1][kPressure] = first[1];
    w[2][kPressure] = first[2];
    w[3][kPressure] = first[3];
    w[4][kPressure] = rest[0];
    w[5][kPressure] = rest[1];
  }

  PERCOLA_INLINE Quad neighbourSum(int i, const Quad* x) const {
    const int32_t* n = neighbours[i].at;
    Quad w[6];
    edgeWeights(i, w);
    return (w[0] * x[n[0]] + w[1] * x[n[1]]) + (w[2] * x[n[2]] + w[3] * x[n[3]]) +
           (w[4] * x[n[4]] + w[5] * x[n[5]]);
  }

  // Calls visit(column, weight), with zero weight in the lanes that are inactive at either end.
  template <class Visit>
  PERCOLA_INLINE void forEachEdge(int i, Visit& visit) const {
    Quad w[6];
    edgeWeights(i, w);
    for (int e = 0; e < 6; ++e) {
      int32_t column = neighbours[i].at[e];
      visit(column, wherePositive(diagonal[i], wherePositive(diagonal[column], w[e])));
    }
  }
};

// A coarser level, in compressed rows.
struct Graph {
  const int32_t* start;
  const int32_t* column;
  const ShortQuad* weights;
  const Quad* diagonal;

  PERCOLA_INLINE Quad neighbourSum(int i, const Quad* x) const {
    Quad sum = splat(0);
    for (size_t e = start[i], end = start[i + 1]; e < end; ++e) {
      sum = sum + expand(weights[e]) * x[column[e]];
    }
    return sum;
  }

  template <class Visit>
  PERCOLA_INLINE void forEachEdge(int i, Visit& visit) const {
    for (int e = start[i]; e < start[i + 1]; ++e) visit(column[e], expand(weights[e]));
  }
};

}  // namespace PERCOLA_LANES
}  // namespace percola
