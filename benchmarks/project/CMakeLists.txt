# A small library in the usual styles: plain kernels with varied includes,
# templates, Thrust, and layouts that are worked out in types, as CuTe's are.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_CUDA_ARCHITECTURES 80)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
project(Workload LANGUAGES CUDA)

file(GLOB SOURCES CONFIGURE_DEPENDS plain/*.cu templates/*.cu thrust/*.cu
  layouts/*.cu)
add_library(workload STATIC ${SOURCES})
target_include_directories(workload PRIVATE . layouts/include)
