find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE TEST_SOURCES CONFIGURE_DEPENDS tests/*.cpp)
add_executable(cuda-tidy-tests ${TEST_SOURCES}
  benchmarks/Editor.cpp benchmarks/Measure.cpp)
target_include_directories(cuda-tidy-tests PRIVATE tests)
target_link_libraries(cuda-tidy-tests PRIVATE rules GTest::gtest_main)
target_precompile_headers(cuda-tidy-tests REUSE_FROM checker)
add_dependencies(cuda-tidy-tests cuda-tidy cuda-tidy-benchmark)
set_source_files_properties(tests/support/Paths.cpp PROPERTIES
  COMPILE_DEFINITIONS
  "SOURCE_FOLDER=\"${CMAKE_SOURCE_DIR}\";BINARY_FOLDER=\"${CMAKE_BINARY_DIR}\"")

# A file added to test-inputs/ is a new test though the binary is unchanged, so
# CTest must list the tests afresh on every run.
file(CONFIGURE OUTPUT ForgetTests.cmake @ONLY CONTENT
  "file(REMOVE \"@CMAKE_BINARY_DIR@/cuda-tidy-tests[1]_tests.cmake\")\n")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES
  ${CMAKE_BINARY_DIR}/ForgetTests.cmake)
gtest_discover_tests(cuda-tidy-tests DISCOVERY_MODE PRE_TEST
  DISCOVERY_TIMEOUT 120 TEST_FILTER -Client.*:Optional.*:PyTorch.*)

add_library(lint-scope MODULE cmake/LintScope.cpp)
add_dependencies(cuda-tidy-tests lint-scope)
