// The backend's device code, as host code.
#include "block_threads.h"

// After the header above, which stands for nvcc's built-ins.
#include "cuda/launches.cu"
