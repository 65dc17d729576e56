# The CUDA backend's own sources, compiled as plain C++ against a stand-in for the device. It has no
# install rule, and its backend's name is one that no recipe has, so it can never certify.
cmake_minimum_required(VERSION 3.18)
project(percola_stand_in LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(main "${PROJECT_SOURCE_DIR}/../../main/native")
file(GLOB sources "${main}/backend/*.cpp" "${main}/cuda/*.cpp" stand_in/*.cpp)
add_library(percola_kernels SHARED ${sources})
target_include_directories(percola_kernels PRIVATE "${main}" stand_in)
target_include_directories(percola_kernels SYSTEM PRIVATE
  "${JAVA_HOME}/include" "${JAVA_HOME}/include/linux")
target_compile_definitions(percola_kernels PRIVATE PERCOLA_BACKEND="stand-in" PERCOLA_SCALAR_LANES)
target_compile_options(percola_kernels PRIVATE -ffp-contract=off -Wall -Wextra -Werror)
set_source_files_properties(stand_in/launches.cpp stand_in/block_threads.cpp PROPERTIES COMPILE_OPTIONS -O1)
# The sanitizers cannot follow its changes of stack.
set_property(SOURCE stand_in/block_threads.cpp APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=all)
