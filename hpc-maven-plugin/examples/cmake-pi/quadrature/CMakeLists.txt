cmake_minimum_required(VERSION 3.18)
project(quadrature C)

add_library(quadrature quadrature.c)
target_include_directories(quadrature INTERFACE $<INSTALL_INTERFACE:include>)

install(TARGETS quadrature EXPORT quadrature)
install(FILES quadrature.h TYPE INCLUDE)
install(EXPORT quadrature FILE quadrature-config.cmake NAMESPACE quadrature:: DESTINATION lib/cmake/quadrature)
