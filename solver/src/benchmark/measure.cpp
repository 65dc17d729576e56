// The stopwatch of scripts/benchmark.
//
//   measure triad        prints one thread's memory bandwidth in GB/s, counting 24 bytes an element
//   measure COMMAND...   runs it with its output on stderr, and prints seconds and peak bytes
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <string>
#include <vector>

static double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

static int triad() {
  // 800 MB in all, which is beyond any cache.
  constexpr size_t kLength = size_t(1) << 25;
  constexpr int kPasses = 8;
  std::vector<double> a(kLength, 0), b(kLength, 1), c(kLength, 2);
  double start = now();
  for (int pass = 0; pass < kPasses; ++pass) {
    for (size_t i = 0; i < kLength; ++i) a[i] = b[i] + 3 * c[i];
    asm volatile("" : : "r"(a.data()) : "memory");
  }
  printf("%.2f\n", 24e-9 * kLength * kPasses / (now() - start));
  return 0;
}

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  if (std::string(argv[1]) == "triad") return triad();
  double start = now();
  pid_t child = fork();
  if (child == 0) {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    execvp(argv[1], argv + 1);
    perror(argv[1]);
    _exit(127);
  }
  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0) return 1;
  printf("%.3f %ld\n", now() - start, usage.ru_maxrss * 1024);
  return 0;
}
