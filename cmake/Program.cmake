# Links the command. Loading LLVM and Clang as shared libraries takes as long as
# checking a small file does, so their archives are used where they are known to
# serve: in Debian's packages.
file(GLOB ARCHIVES ${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a
  ${LLVM_LIBRARY_DIR}/libLLVM[A-Z]*.a)

# Clang's own CMake targets would bring in the shared LLVM. The linker takes
# from the archives only what is called, in any order. The further arguments
# name zlib and zstd.
function(link_with_archives program)
  target_sources(${program} PRIVATE
    $<TARGET_OBJECTS:command> $<TARGET_OBJECTS:rules>)
  add_dependencies(${program} command rules checker)
  target_link_libraries(${program} PRIVATE
    $<TARGET_FILE:checker> ${ARCHIVES} ${ARGN} ${Z3_LIBRARY})
  target_link_options(${program} PRIVATE
    -B${LLVM_TOOLS_BINARY_DIR} -fuse-ld=lld LINKER:--gc-sections,--as-needed
    # With no relocations to apply, it starts sooner.
    -no-pie)
  set_target_properties(${program} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()

add_executable(cuda-tidy)
find_program(LLD_PROGRAM ld.lld PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
if(LLVM_LIBRARY_DIR MATCHES "^/usr/lib/llvm-" AND LLD_PROGRAM
    AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  link_with_archives(cuda-tidy -l:libz.so.1 -l:libzstd.so.1)
else()
  target_link_libraries(cuda-tidy PRIVATE command rules)
endif()
