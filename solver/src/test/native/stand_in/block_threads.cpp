#include "block_threads.h"

#include <ucontext.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

namespace {

// For the compiler's own setjmp. The C library's longjmp refuses to change stacks when it is
// fortified or sanitized.
using Place = void* [5];

[[noreturn, gnu::noinline]] void jump(Place place) { __builtin_longjmp(place, 1); }

struct Fibre {
  Place place;
  bool made;
  bool ended;
  char stack[1 << 16];
};

Fibre fibres[1024];
Place scheduler;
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

// swapcontext makes a system call each time, so only a fibre's first start uses a context.
void suspend() {
  if (__builtin_setjmp(running->place) == 0) jump(scheduler);
}

void serve() {
  for (;;) {
    (*currentKernel)();
    running->ended = true;
    suspend();
  }
}

// Runs a thread from its start or its last barrier up to the next, and returns whether it ended.
bool resume(unsigned thread) {
  threadIdx = thread;
  running = &fibres[thread];
  running->ended = false;
  if (__builtin_setjmp(scheduler) == 0) {
    if (running->made) jump(running->place);
    running->made = true;
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack = {running->stack, 0, sizeof running->stack};
    makecontext(&context, serve, 0);
    setcontext(&context);
  }
  return std::exchange(running, nullptr)->ended;
}

void runBlock(unsigned threads) {
  std::vector<unsigned> order = shuffled(threads);
  bool ended = resume(order[0]);
  for (unsigned i = 1; i < threads; ++i) {
    threadIdx = order[i];
    // Where the first thread met no barrier, the others need no stack of their own.
    if (ended) {
      (*currentKernel)();
    } else if (resume(order[i])) {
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
  suspend();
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
