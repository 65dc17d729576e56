// A fault of each sanitizer's kind. scripts/sanitize puts calls into a copy of the sources, and
// switches on one at a time with PLANTED="KIND PLACE".
#pragma once

#include <climits>
#include <cstdlib>
#include <cstring>
#include <thread>

// `last` is the last element of a real array, or null.
template <class T>
static void plant(const char* place, T* last) {
  static const char* const wanted = getenv("PLANTED");
  if (wanted == nullptr || strcmp(strchr(wanted, ' ') + 1, place) != 0) return;
  static volatile int victim = INT_MAX;
  if (wanted[0] == 'a' && last) victim = *reinterpret_cast<const volatile char*>(last + 1);
  if (wanted[0] == 'u') victim = victim + 1;
  if (wanted[0] != 't') return;
  // OpenMP's own threads race in the kernels. Elsewhere one thread calls, so it needs a rival.
  if (strcmp(place, "kernels") == 0) {
    victim = 1;
  } else {
    std::thread rival([] { victim = 1; });
    victim = 2;
    rival.join();
  }
}
