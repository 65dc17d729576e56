if(NOT CMAKE_CUDA_ARCHITECTURES)
  message(FATAL_ERROR "HPC_DEVICE=cuda needs the GPU's architecture, and it is never guessed from "
                      "this machine. Pass -DCMAKE_CUDA_ARCHITECTURES=90, for example.")
endif()
enable_language(CUDA)

target_sources(percola_kernels PRIVATE cuda/cuda_backend.cpp cuda/cuda_program.cpp cuda/device.cpp
  cuda/halos.cpp cuda/kernel_clock.cpp cuda/launches.cu)
target_include_directories(percola_kernels SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
set_target_properties(percola_kernels PROPERTIES
  CUDA_STANDARD 17 CUDA_STANDARD_REQUIRED ON CUDA_RUNTIME_LIBRARY Static)

file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/nvcc.flags" nvcc_flags REGEX "^-")
if(PERCOLA_WERROR)
  list(APPEND nvcc_flags -Werror=all-warnings -Xcompiler=-Werror)
endif()
target_compile_options(percola_kernels PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_flags}>")
# nvcc's temporary files, whose names hold a process id, end up in the symbol table.
target_link_options(percola_kernels PRIVATE "LINKER:--strip-all")
