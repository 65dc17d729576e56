// libgomp synchronises with futexes, which ThreadSanitizer cannot see. These wrappers, linked with
// --wrap, tell it the order that OpenMP guarantees, and no more.
#include <sanitizer/tsan_interface.h>

namespace {

struct Region {
  void (*body)(void*);
  void* data;
  char forked, joined;
};

void member(void* shared) {
  Region& region = *static_cast<Region*>(shared);
  __tsan_acquire(&region.forked);
  region.body(region.data);
  __tsan_release(&region.joined);
}

}  // namespace

extern "C" {

void __real_GOMP_parallel(void (*)(void*), void*, unsigned, unsigned);
void __real_GOMP_critical_name_start(void**);
void __real_GOMP_critical_name_end(void**);

void __wrap_GOMP_parallel(void (*body)(void*), void* data, unsigned threads, unsigned flags) {
  Region region{body, data, 0, 0};
  __tsan_release(&region.forked);
  __real_GOMP_parallel(member, &region, threads, flags);
  __tsan_acquire(&region.joined);
}

void __wrap_GOMP_critical_name_start(void** name) {
  __real_GOMP_critical_name_start(name);
  __tsan_acquire(name);
}

void __wrap_GOMP_critical_name_end(void** name) {
  __tsan_release(name);
  __real_GOMP_critical_name_end(name);
}

}  // extern "C"
