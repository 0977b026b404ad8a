# Compiles through ccache where it is installed.
find_program(CCACHE_PROGRAM ccache)
if(NOT CCACHE_PROGRAM OR CMAKE_CXX_COMPILER_LAUNCHER
   OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  return()
endif()

# A precompiled header holds its checkout's path, so no two are alike. Each
# checkout therefore builds its own, and ccache is told to look at the headers
# in it instead, which lets checkouts share their object files.
set(PCH ${CMAKE_BINARY_DIR}/CMakeFiles/checker.dir/cmake_pch.hxx)
set_source_files_properties(${PCH}.cxx PROPERTIES
  COMPILE_FLAGS "\"-DBUILD_FOLDER=${CMAKE_BINARY_DIR}\"")
file(CONFIGURE OUTPUT ${PCH}.pch.sum CONTENT ${LLVM_PACKAGE_VERSION})
add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
# Debug information would name the checkout too.
add_compile_options(-fdebug-compilation-dir=.)
set(CMAKE_CXX_COMPILER_LAUNCHER env
  CCACHE_BASEDIR=${CMAKE_SOURCE_DIR}
  CCACHE_NOHASHDIR=1
  CCACHE_DEPEND=1
  CCACHE_PCH_EXTSUM=1
  CCACHE_IGNOREHEADERS=CMakeFiles
  "CCACHE_IGNOREOPTIONS=-Xclang ${PCH} ${PCH}.pch"
  CCACHE_SLOPPINESS=pch_defines,time_macros
  ${CCACHE_PROGRAM})
