#include "block_threads.h"

#include <ucontext.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <vector>

namespace {

struct Fibre {
  ucontext_t context;
  bool ended;
  char stack[1 << 16];
};

Fibre fibres[1024];
ucontext_t scheduler;
Fibre* running = nullptr;
const std::function<void()>* currentKernel;
std::minstd_rand generator(1);

[[noreturn]] void divergentBarrier() {
  fputs("stand-in: some threads of a block reached a barrier and others did not\n", stderr);
  abort();
}

std::vector<unsigned> shuffled(unsigned count) {
  std::vector<unsigned> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), generator);
  return order;
}

void enter() {
  (*currentKernel)();
  running->ended = true;
}

// Runs a thread up to its next barrier, and returns whether it ended instead.
bool resume(unsigned thread) {
  threadIdx = thread;
  running = &fibres[thread];
  swapcontext(&scheduler, &running->context);
  running = nullptr;
  return fibres[thread].ended;
}

bool start(unsigned thread) {
  Fibre& fibre = fibres[thread];
  getcontext(&fibre.context);
  fibre.context.uc_stack = {fibre.stack, 0, sizeof fibre.stack};
  fibre.context.uc_link = &scheduler;
  fibre.ended = false;
  makecontext(&fibre.context, enter, 0);
  return resume(thread);
}

void runBlock(unsigned threads) {
  std::vector<unsigned> order = shuffled(threads);
  bool ended = start(order[0]);
  for (unsigned i = 1; i < threads; ++i) {
    threadIdx = order[i];
    // Where the first thread met no barrier, the others need no stack of their own.
    if (ended) {
      (*currentKernel)();
    } else if (start(order[i])) {
      divergentBarrier();
    }
  }
  while (!ended) {
    std::shuffle(order.begin(), order.end(), generator);
    ended = resume(order[0]);
    for (unsigned i = 1; i < threads; ++i) {
      if (resume(order[i]) != ended) divergentBarrier();
    }
  }
}

}  // namespace

void __syncthreads() {
  if (running == nullptr) divergentBarrier();
  swapcontext(&running->context, &scheduler);
}

void runGrid(unsigned blocks, unsigned threads, const std::function<void()>& kernel) {
  currentKernel = &kernel;
  gridDim = blocks;
  blockDim = threads;
  for (unsigned block : shuffled(blocks)) {
    blockIdx = block;
    runBlock(threads);
  }
}
