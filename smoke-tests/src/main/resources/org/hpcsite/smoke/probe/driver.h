/* The part of the CUDA driver's interface that the probe and the witness use. It is looked up at
 * run time, so both build with no CUDA toolkit and run on a node with no driver. */
#ifndef HPCSITE_DRIVER_H
#define HPCSITE_DRIVER_H

#include <dlfcn.h>
#include <stddef.h>
#include <stdio.h>

typedef unsigned long long device_pointer;

enum { CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };

#define DRIVER_FUNCTIONS(X)                               \
  X(cuInit, unsigned)                                     \
  X(cuGetErrorName, int, const char**)                    \
  X(cuDriverGetVersion, int*)                             \
  X(cuDeviceGetCount, int*)                               \
  X(cuDeviceGet, int*, int)                               \
  X(cuDeviceGetName, char*, int, int)                     \
  X(cuDeviceGetPCIBusId, char*, int, int)                 \
  X(cuDeviceGetAttribute, int*, int, int)                 \
  X(cuDeviceCanAccessPeer, int*, int, int)                \
  X(cuDevicePrimaryCtxRetain, void**, int)                \
  X(cuDevicePrimaryCtxGetState, int, unsigned*, int*)     \
  X(cuCtxSetCurrent, void*)                               \
  X(cuCtxEnablePeerAccess, void*, unsigned)               \
  X(cuCtxSynchronize, void)                               \
  X(cuMemAlloc_v2, device_pointer*, size_t)               \
  X(cuMemAllocHost_v2, void**, size_t)                    \
  X(cuMemcpyHtoD_v2, device_pointer, const void*, size_t) \
  X(cuMemcpyDtoH_v2, void*, device_pointer, size_t)       \
  X(cuMemcpyPeer, device_pointer, void*, device_pointer, void*, size_t)

#define DECLARE(name, ...) int (*name)(__VA_ARGS__);
struct driver {
  DRIVER_FUNCTIONS(DECLARE)
};

/* Returns whether the driver is there. With RTLD_NOLOAD in flags it is only looked for. */
static inline int open_driver(struct driver* driver, int flags) {
  void* library = dlopen("libcuda.so.1", RTLD_LAZY | flags);
  int complete = library != NULL;
#define RESOLVE(name, ...) complete = complete && (*(void**)& driver->name = dlsym(library, #name));
  DRIVER_FUNCTIONS(RESOLVE)
  return complete;
}

/* Writes three tab-separated fields: name, PCI address, and architecture such as 90. */
static inline void describe_device(const struct driver* driver, int device, char* text,
                                   size_t size) {
  char name[96] = "unknown", address[32] = "unknown";
  int major = 0, minor = 0;
  driver->cuDeviceGetName(name, sizeof name, device);
  driver->cuDeviceGetPCIBusId(address, sizeof address, device);
  driver->cuDeviceGetAttribute(&major, CAPABILITY_MAJOR, device);
  driver->cuDeviceGetAttribute(&minor, CAPABILITY_MINOR, device);
  snprintf(text, size, "%s\t%s\t%d", name, address, 10 * major + minor);
}

#endif
