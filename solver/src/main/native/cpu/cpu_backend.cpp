// Runs the kernels on the host, with OpenMP.
#include <algorithm>

#include "backend/backend.h"
#include "cpu/host_memory.h"
#include "cpu/loops.h"
#include "kernels/sum.h"

namespace percola {
namespace {

// With fewer rows than this a thread, waking the thread costs more than it saves.
constexpr int kRowsAThread = 1024;

#if defined(PERCOLA_HAS_AVX2_LOOPS)
bool hasAvx2() { return __builtin_cpu_supports("avx2"); }
#else
bool hasAvx2() { return false; }
constexpr Loop* avx2Loop = nullptr;
#endif

struct Processor {
  int threads;
  bool avx2;

  void run(const Op& op, const Scalars& scalars, Sum& sum) const {
    Loop* loop = avx2 ? avx2Loop : baselineLoop;
    int64_t rows = op.end - op.begin;
    int parts = int(std::min<int64_t>(threads, rows / kRowsAThread));
    if (parts < 2) return merge(sum, loop(op, scalars, op.begin, op.end));
      // The team keeps its size: libgomp ends and restarts threads when the size changes.
#pragma omp parallel for schedule(static, 1) num_threads(threads)
    for (int part = 0; part < parts; ++part) {
      Sum own = loop(op, scalars, op.begin + int(rows * part / parts),
                     op.begin + int(rows * (part + 1) / parts));
      if ((own.high | own.low | own.overflow) != 0) {
#pragma omp critical(percola_sum)
        merge(sum, own);
      }
    }
  }
};

class CpuProgram : public Program {
 public:
  CpuProgram(Backend& backend, Processor processor, Recording recording)
      : backend_(backend), processor_(processor), recording_(std::move(recording)) {}

  Sum run(const Scalars& scalars) override {
    Sum sum{};
    for (int32_t index : recording_.sequence) {
      const Op& op = recording_.ops[index];
      if (op.kernel == Kernel::kExchange) {
        backend_.deliver(*static_cast<const Route*>(op.field[2]), op.field[0], op.field[1]);
      } else {
        processor_.run(op, scalars, sum);
      }
    }
    return sum;
  }

 private:
  Backend& backend_;
  Processor processor_;
  Recording recording_;
};

class CpuBackend : public Backend {
 public:
  explicit CpuBackend(const Settings& settings)
      : Backend(settings.transport),
        processor_{settings.threads, !settings.baselineVectors && hasAvx2()} {}

  std::string describe() const override {
    return std::string("device=none vector=") + (processor_.avx2 ? "avx2" : "baseline");
  }

  int64_t freeDeviceBytes() const override { return -1; }
  void* allocate(size_t bytes) override { return memory_.allocate(bytes); }
  void release(void* field) override { memory_.release(field); }
  void upload(void* field, const void* from, size_t bytes) override { copy(field, from, bytes); }
  void download(const void* field, void* to, size_t bytes) override { copy(to, field, bytes); }

  std::unique_ptr<Program> compile(Recording recording) override {
    return std::make_unique<CpuProgram>(*this, processor_, std::move(recording));
  }

 private:
  // Most of the time goes to first touching the pages, which threads can share.
  void copy(void* to, const void* from, size_t bytes) const {
    size_t parts = bytes < (size_t(1) << 20) ? 1 : processor_.threads;
#pragma omp parallel for schedule(static, 1) num_threads(processor_.threads) if (parts > 1)
    for (size_t part = 0; part < parts; ++part) {
      size_t begin = bytes * part / parts;
      memcpy(static_cast<char*>(to) + begin, static_cast<const char*>(from) + begin,
             bytes * (part + 1) / parts - begin);
    }
  }

  Processor processor_;
  HostMemory memory_;
};

}  // namespace

std::unique_ptr<Backend> openBackend(const Settings& settings) {
  return std::make_unique<CpuBackend>(settings);
}

}  // namespace percola
