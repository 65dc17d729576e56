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

// The pressure's weight on each of a cell's six edges, then kShare and kOne.
using CellWeights = ShortOctet;

// The part of a whole control volume that the face of lane 0 has: a half at a permeameter's ends.
constexpr int kShare = 6;
// The number 1, so that one shuffle makes an edge's four weights.
constexpr int kOne = 7;

// The finest level. A velocity's edges weigh 1, or the face's share across the flow.
struct Stencil {
  const Neighbours* neighbours;
  const CellWeights* weights;
  const Quad* diagonal;

  PERCOLA_INLINE void edgeWeights(int i, Quad (&w)[6]) const {
    CellWeights packed = weights[i];
    w[0] = pick<kOne, kOne, kOne, 0>(packed);
    w[1] = pick<kOne, kOne, kOne, 1>(packed);
    w[2] = pick<kShare, kOne, kOne, 2>(packed);
    w[3] = pick<kShare, kOne, kOne, 3>(packed);
    w[4] = pick<kShare, kOne, kOne, 4>(packed);
    w[5] = pick<kShare, kOne, kOne, 5>(packed);
  }

  PERCOLA_INLINE Quad neighbourSum(int i, const Quad* x) const {
    const int32_t* n = neighbours[i].at;
    Quad w[6];
    edgeWeights(i, w);
    return (w[0] * x[n[0]] + w[1] * x[n[1]]) + (w[2] * x[n[2]] + w[3] * x[n[3]]) +
           (w[4] * x[n[4]] + w[5] * x[n[5]]);
  }

  // A piece's rows lie on four lines, which is more than the processor's own prefetcher follows.
  PERCOLA_INLINE void prefetch([[maybe_unused]] int i) const {
#if !defined(__CUDA_ARCH__)
    size_t ahead = size_t(i) + 96;
    __builtin_prefetch(neighbours + ahead);
    __builtin_prefetch(weights + ahead);
    __builtin_prefetch(diagonal + ahead);
#endif
  }

  // Calls visit(direction, column, weight), with zero weight in lanes that are inactive at either
  // end.
  template <class Visit>
  PERCOLA_INLINE void forEachEdge(int i, Visit& visit) const {
    Quad w[6];
    edgeWeights(i, w);
    PERCOLA_UNROLL
    for (int e = 0; e < 6; ++e) {
      int32_t column = neighbours[i].at[e];
      visit(e, column, wherePositive(diagonal[i], wherePositive(diagonal[column], w[e])));
    }
  }
};

// A coarser level, in compressed rows of at least six edges: one a direction, of no weight if there
// is none, and then any others. Few rows have more, so the processor can predict the loop.
struct Graph {
  const int32_t* start;
  const int32_t* column;
  const ShortQuad* weights;
  const Quad* diagonal;

  PERCOLA_INLINE void prefetch([[maybe_unused]] int i) const {
#if !defined(__CUDA_ARCH__)
    size_t ahead = size_t(start[i]) + 6 * 48;
    __builtin_prefetch(column + ahead);
    __builtin_prefetch(weights + ahead);
    __builtin_prefetch(diagonal + i + 48);
#endif
  }

  PERCOLA_INLINE Quad term(size_t e, const Quad* x) const {
    return expand(weights[e]) * x[column[e]];
  }

  PERCOLA_INLINE Quad neighbourSum(int i, const Quad* x) const {
    size_t first = start[i];
    Quad sum = (term(first, x) + term(first + 1, x)) + (term(first + 2, x) + term(first + 3, x)) +
               (term(first + 4, x) + term(first + 5, x));
    for (size_t e = first + 6, end = start[i + 1]; e < end; ++e) sum = sum + term(e, x);
    return sum;
  }

  template <class Visit>
  PERCOLA_INLINE void forEachEdge(int i, Visit& visit) const {
    int first = start[i];
    PERCOLA_UNROLL
    for (int e = 0; e < 6; ++e) visit(e, column[first + e], expand(weights[first + e]));
    for (int e = first + 6; e < start[i + 1]; ++e) visit(6, column[e], expand(weights[e]));
  }
};

}  // namespace PERCOLA_LANES
}  // namespace percola
