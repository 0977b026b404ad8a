# To check this project: cmake -B build && cuda-tidy
cmake_minimum_required(VERSION 3.25)
project(Filter LANGUAGES CXX CUDA)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
find_package(CUDAToolkit REQUIRED)

add_executable(filter src/filter.cu src/main.cpp src/weights.cpp)
set_target_properties(filter PROPERTIES
  CUDA_ARCHITECTURES "75;90" CUDA_SEPARABLE_COMPILATION ON)
target_compile_features(filter PRIVATE cxx_std_17 cuda_std_17)
target_compile_definitions(filter PRIVATE TAPS=10000)
target_compile_options(filter PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;-Xcompiler=-Wall>")
target_include_directories(filter PRIVATE include)
target_link_libraries(filter PRIVATE CUDA::cudart)
