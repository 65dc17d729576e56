// Set-up: the weights of the pressure's Laplacian, and of every coarse level.
#pragma once

#include "kernels/cycle.h"

namespace percola {
inline namespace PERCOLA_LANES {

// Java marks each cell in the pressure lane of its diagonal: 1 inside, 1/2 at a permeameter's inlet
// and 0 behind its outlet, where there is no pressure. This turns the marks into weights with no
// pressure edges yet, and puts a unit force on every face.
struct Prepare {
  CellWeights* weights;
  const Quad* diagonal;
  Quad* b;
  PERCOLA_INLINE void operator()(int i) const {
    float share = diagonal[i][kPressure] == 1 ? 1.0f : 0.5f;
    weights[i] = {{0, 0, 0, 0, 0, 0, shorten(share), shorten(1.0f)}};
    b[i] = wherePositive(diagonal[i], Quad{share, 1, 1, 0});
  }
};

// Turns a cycle's answer to that force into each face's flux for a unit pressure difference.
// What is left in x is the answer to the force along the flow alone, with which the solve starts.
struct Mobility {
  Stencil a;
  Quad* x;
  Quad* mobility;

  struct Sink {
    Quad left;
    PERCOLA_INLINE void operator()(int, int, Quad weight) { left = left - weight; }
  };

  PERCOLA_INLINE void operator()(int i) const {
    Quad flux = x[i] / pick<kShare, kOne, kOne, kOne>(a.weights[i]);
    // A wide pore drags the faces of a throat along, but a pressure difference across the throat
    // alone does not.
    Sink sink{a.diagonal[i]};
    a.forEachEdge(i, sink);
    Quad most = divideWherePositive(splat(2), sink.left);
    Quad least = divideWherePositive(splat(1), a.diagonal[i]);
    for (int l = 0; l < 3; ++l) {
      float capped = most[l] > 0 && most[l] < flux[l] ? most[l] : flux[l];
      flux[l] = capped > least[l] ? capped : least[l];
    }
    mobility[i] = flux;
    x[i] = Quad{x[i][0], 0, 0, 0};
  }
};

// Makes the pressure's Laplacian from the mobilities. The pressure's preconditioner is its
// inverse, for long waves, plus a local weight, for short ones. The factors gave the fewest
// iterations to a given true error in k, on packings and on rocks.
struct Conduct {
  const Neighbours* neighbours;
  CellWeights* weights;
  // Four floats a cell: lane 3 is written while other threads read lanes 0 to 2.
  float* diagonal;
  const Quad* mobility;
  // The weight of the cell's own residual in the pressure preconditioner.
  float* local;

  PERCOLA_INLINE void operator()(int i) const {
    float& own = diagonal[4 * size_t(i) + kPressure];
    if (own == 0) return;
    CellWeights packed = weights[i];
    float sum = 0;
    float compliance = 0;
    PERCOLA_UNROLL
    for (int e = 0; e < 6; ++e) {
      size_t face = e % 2 == 0 ? i : neighbours[i].at[e];
      packed.lane[e] = shorten(1.4f * mobility[face][e / 2]);
      // In the order in which Coarsen adds them, so that it finds no sink in a closed cell.
      sum += bitCast<float>(uint32_t(packed.lane[e]) << 16);
      float d = diagonal[4 * face + e / 2];
      if (d > 0) compliance += 1 / d;
    }
    weights[i] = packed;
    own = sum;
    local[i] = compliance < 0.6f ? 0.3f / compliance : 0.5f;
  }
};

// Sums the edges that leave a piece, and the sinks (diagonal less edges) of its rows.
template <class Matrix>
struct Coarsen {
  Matrix a;
  Pieces pieces;
  const int32_t* label;      // The piece of each slot, ghosts too; -1 for none.
  const int32_t* linkStart;  // The pieces that each piece is linked to, ...
  const int32_t* link;
  const int32_t* edgeAt;  // ... and where its first link's sum goes.
  Quad* edgeSums;
  Quad* coarseSink;
  int32_t level;

  struct Sums {
    const Coarsen& in;
    int piece;
    // The first six links take nearly all edges, and their sums can stay in registers.
    Quad usual[6];
    Quad kept;

    PERCOLA_INLINE void operator()(int direction, int column, Quad weight) {
      int other = in.label[column];
      int first = in.linkStart[piece];
      if (direction < 6 && in.link[first + direction] == other) {
        usual[direction] = usual[direction] + weight;
      } else if (other != piece) {
        int end = in.linkStart[piece + 1];
        int e = first;
        while (e < end && in.link[e] != other) ++e;
        // Velocities also meet round the corner of a closed face. That edge counts as a wall.
        if (e == end) return;
        Quad& sum = in.edgeSums[in.edgeAt[piece] + (e - first)];
        sum = sum + weight;
      }
      kept = kept + weight;
    }
  };

  PERCOLA_INLINE void operator()(int piece) const {
    Quad* edges = edgeSums + edgeAt[piece];
    for (int e = linkStart[piece + 1] - linkStart[piece]; e-- > 0;) edges[e] = splat(0);
    // A wall drags less on a large aggregate than the sum of its sinks says.
    float damping = 0.15f / float(1 << level);
    Sums sums{*this, piece, {}, {}};
    Quad sinks = splat(0);
    for (int c = pieces.childStart[piece], end = pieces.childStart[piece + 1]; c < end; ++c) {
      int i = pieces.child[c];
      a.prefetch(i);
      sums.kept = splat(0);
      a.forEachEdge(i, sums);
      Quad sink = a.diagonal[i] - sums.kept;
      sink = wherePositive(sink, sink);
      sinks = sinks + sink / (Quad{1, 1, 1, 2} + Quad{damping, damping, damping, 0} * sink);
    }
    PERCOLA_UNROLL
    for (int e = 0; e < 6; ++e) edges[e] = edges[e] + sums.usual[e];
    coarseSink[pieces.target[piece]] = sinks;
  }
};

// A coarse edge weighs half of the edges that it stands for.
struct Assemble {
  const int32_t* start;
  ShortQuad* weights;
  Quad* diagonal;
  const Quad* edgeSums;
  const Quad* sink;

  PERCOLA_INLINE void operator()(int i) const {
    Quad sum = splat(0);
    for (int e = start[i]; e < start[i + 1]; ++e) {
      weights[e] = shorten(splat(0.5f) * edgeSums[e]);
      sum = sum + expand(weights[e]);
    }
    diagonal[i] = sum + sink[i];
  }
};

}  // namespace PERCOLA_LANES
}  // namespace percola
