cmake_minimum_required(VERSION 3.25)
project(CudaTidy VERSION 0.1.0 LANGUAGES C CXX)

option(CUDA_TIDY_BUILD_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_library(CLANG_CPP_LIBRARY clang-cpp HINTS ${LLVM_LIBRARY_DIRS} REQUIRED)
find_library(CLANG_TIDY_LIBRARY clangTidy HINTS ${LLVM_LIBRARY_DIRS} REQUIRED)
find_library(Z3_LIBRARY z3 REQUIRED)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS})
include(cmake/Ccache.cmake)
include(cmake/Embed.cmake)

file(GLOB_RECURSE CHECKER_SOURCES CONFIGURE_DEPENDS checker/*.cpp)
add_library(checker STATIC ${CHECKER_SOURCES})
target_include_directories(checker PUBLIC checker)
target_link_libraries(checker PUBLIC
  ${CLANG_TIDY_LIBRARY} ${CLANG_CPP_LIBRARY} LLVM ${Z3_LIBRARY})
target_precompile_headers(checker PRIVATE checker/Precompiled.h)
file(GLOB PAGE_PARTS CONFIGURE_DEPENDS checker/findings/formats/page/*)
embed_texts(checker/findings/formats/Html.cpp ${PAGE_PARTS})
embed_texts(checker/findings/Reproducer.cpp checker/findings/Harness.cuh)

# An object library, because nothing refers to a rule: each registers itself.
file(GLOB_RECURSE RULE_SOURCES CONFIGURE_DEPENDS rules/*.cpp)
add_library(rules OBJECT ${RULE_SOURCES})
target_include_directories(rules PUBLIC rules)
target_link_libraries(rules PUBLIC checker)
target_precompile_headers(rules REUSE_FROM checker)

file(GLOB COMMAND_SOURCES CONFIGURE_DEPENDS tools/cuda-tidy/*.cpp
  tools/lsp/*.cpp)
add_library(command OBJECT ${COMMAND_SOURCES})
target_include_directories(command PRIVATE tools)
target_link_libraries(command PUBLIC rules)
target_precompile_headers(command REUSE_FROM checker)
set_source_files_properties(tools/cuda-tidy/Invocation.cpp tools/lsp/Server.cpp
  checker/findings/formats/Sarif.cpp PROPERTIES
  COMPILE_DEFINITIONS CUDA_TIDY_VERSION="${PROJECT_VERSION}")

file(GLOB BENCHMARK_SOURCES CONFIGURE_DEPENDS benchmarks/*.cpp)
add_executable(cuda-tidy-benchmark ${BENCHMARK_SOURCES})
target_link_libraries(cuda-tidy-benchmark PRIVATE checker)
target_precompile_headers(cuda-tidy-benchmark REUSE_FROM checker)

include(cmake/Program.cmake)
include(cmake/Standalone.cmake)
include(cmake/Install.cmake)

if(CUDA_TIDY_BUILD_TESTS)
  enable_testing()
  include(cmake/Tests.cmake)
endif()
