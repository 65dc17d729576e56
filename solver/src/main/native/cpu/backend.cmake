find_package(OpenMP REQUIRED COMPONENTS CXX)
target_sources(percola_kernels PRIVATE cpu/cpu_backend.cpp cpu/host_memory.cpp)
target_link_libraries(percola_kernels PRIVATE OpenMP::OpenMP_CXX)

function(percola_loops name)
  add_library(${name} OBJECT cpu/loops.cpp)
  percola_options(${name})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(${name} PRIVATE PERCOLA_LOOP=${name})
  target_compile_options(${name} PRIVATE ${ARGN})
  target_link_libraries(percola_kernels PRIVATE ${name})
endfunction()

percola_loops(baselineLoop)
# Chosen at run time, since a compute node may be older than the node that builds.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  percola_loops(avx2Loop -mavx2)
  target_compile_definitions(percola_kernels PRIVATE PERCOLA_HAS_AVX2_LOOPS)
endif()
