// What device code sees: its indices, the block's barrier and atomic operations.
#pragma once

#include <functional>

#include "cuda_runtime_api.h"

#define __global__
#define __device__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __shared__ static

// One kernel runs at a time, and one of its threads, so these need no lock.
inline dim3 gridDim, blockDim, blockIdx, threadIdx;

void __syncthreads();
inline void atomicAdd(unsigned long long* word, unsigned long long term) { *word += term; }
inline void atomicOr(unsigned long long* word, unsigned long long bits) { *word |= bits; }

// Runs the blocks in shuffled order, and so the threads of each between its barriers.
void runGrid(unsigned blocks, unsigned threads, const std::function<void()>& kernel);
