// The stand-in's streams and graphs.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <vector>

#include "block_threads.h"
#include "cuda/launches.h"
#include "device_memory.h"

using percola::Arguments;
using Work = std::function<void()>;

struct CUstream_st {
  std::vector<Work> queued;
  long kernels = 0;
  long graphs = 0;
};

struct CUgraphNode_st {
  Work work;
  cudaGraphNode_t after;
};

struct CUgraph_st {
  std::deque<CUgraphNode_st> nodes;
};

struct CUgraphExec_st {
  std::vector<Work> work;
};

namespace {

bool pointsIntoDevice(const Arguments& arguments) {
  std::vector<const void*> pointers(std::begin(arguments.op.field), std::end(arguments.op.field));
  pointers.insert(pointers.end(), {arguments.sum, arguments.batch.ops, arguments.batch.sequence});
  for (const void* pointer : pointers) {
    if (pointer != nullptr && !isDeviceMemory(pointer, 0)) return false;
  }
  return true;
}

// Copies the parameter at once, as the runtime does.
cudaError_t prepare(const void* kernel, dim3 grid, dim3 block, void** parameters, Work& work) {
  if (grid.x < 1 || grid.x > 0x7fffffff || block.x < 1 || block.x > 1024) {
    return cudaErrorInvalidConfiguration;
  }
  auto function = reinterpret_cast<void (*)(Arguments)>(const_cast<void*>(kernel));
  Arguments arguments = *static_cast<Arguments*>(parameters[0]);
  if (function == nullptr || !pointsIntoDevice(arguments)) return cudaErrorInvalidValue;
  work = [=] { runGrid(grid.x, block.x, [&] { function(arguments); }); };
  return cudaSuccess;
}

}  // namespace

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
  *stream = new CUstream_st;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  if (stream->queued.empty()) return cudaSuccess;
  asDevice([&] {
    for (const Work& work : stream->queued) work();
  });
  stream->queued.clear();
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  if (!stream->queued.empty()) abort();
  if (stream->kernels > 0) {
    fprintf(stderr, "stand-in: %ld kernels and %ld graphs launched\n", stream->kernels,
            stream->graphs);
  }
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* address, int value, size_t bytes, cudaStream_t stream) {
  if (!isDeviceMemory(address, bytes)) return cudaErrorInvalidValue;
  stream->queued.push_back([=] { memset(address, value, bytes); });
  return cudaSuccess;
}

// Pageable memory gets no earlier copy than pinned memory, since the runtime promises none.
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  const void* device = kind == cudaMemcpyHostToDevice ? to : from;
  const void* host = kind == cudaMemcpyHostToDevice ? from : to;
  bool overruns = isPinned(host, 1) && !isPinned(host, bytes);
  if (!isDeviceMemory(device, bytes) || isDeviceMemory(host, 1) || overruns) {
    return cudaErrorInvalidValue;
  }
  stream->queued.push_back([=] { memcpy(to, from, bytes); });
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** parameters, size_t,
                             cudaStream_t stream) {
  Work work;
  cudaError_t status = prepare(kernel, grid, block, parameters, work);
  if (status == cudaSuccess) stream->queued.push_back(work);
  ++stream->kernels;
  return status;
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned) {
  *graph = new CUgraph_st;
  return cudaSuccess;
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaKernelNodeParams* kernel) {
  if (count > 1 || (count == 1 && *after == nullptr)) return cudaErrorInvalidValue;
  *node = &graph->nodes.emplace_back(CUgraphNode_st{{}, count == 0 ? nullptr : *after});
  return prepare(kernel->func, kernel->gridDim, kernel->blockDim, kernel->kernelParams,
                 (*node)->work);
}

// Only a chain has one order. Anything else would race on a device.
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long) {
  std::vector<Work> work;
  cudaGraphNode_t previous = nullptr;
  for (CUgraphNode_st& node : graph->nodes) {
    if (node.after != previous) return cudaErrorInvalidValue;
    work.push_back(node.work);
    previous = &node;
  }
  *executable = new CUgraphExec_st{work};
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream) {
  stream->queued.insert(stream->queued.end(), graph->work.begin(), graph->work.end());
  ++stream->graphs;
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  delete graph;
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graph) {
  delete graph;
  return cudaSuccess;
}
