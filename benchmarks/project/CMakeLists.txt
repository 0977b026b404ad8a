# A small library in the three usual styles: plain kernels, templates and Thrust.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_CUDA_ARCHITECTURES 80)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
project(Workload LANGUAGES CUDA)

file(GLOB SOURCES CONFIGURE_DEPENDS plain/*.cu templates/*.cu thrust/*.cu)
add_library(workload STATIC ${SOURCES})
target_include_directories(workload PRIVATE .)
