find_package(OpenMP REQUIRED COMPONENTS CXX)
target_sources(percola_kernels PRIVATE cpu/cpu_backend.cpp cpu/host_memory.cpp)
target_link_libraries(percola_kernels PRIVATE OpenMP::OpenMP_CXX)
