cmake_minimum_required(VERSION 3.18)
project(pi Fortran)

find_package(MPI REQUIRED)
find_package(quadrature REQUIRED)

add_executable(pi pi.f90)
target_link_libraries(pi quadrature::quadrature MPI::MPI_Fortran)
install(TARGETS pi)

enable_testing()
add_test(NAME two_ranks COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 ${MPIEXEC_PREFLAGS} $<TARGET_FILE:pi>)
set_tests_properties(two_ranks PROPERTIES PASS_REGULAR_EXPRESSION "ranks=2 pi= *3.14159265358")
