# The program for a system that has no LLVM and no Z3, which scripts/package
# puts into the wheel and the tarball. It is linked from the ordinary program's
# object files. Debian's packages are the only ones that this knows.
set(STANDALONE ${CMAKE_BINARY_DIR}/standalone)
add_executable(cuda-tidy-standalone EXCLUDE_FROM_ALL cmake/OlderGlibc.c)
link_with_archives(cuda-tidy-standalone -l:libz.a -l:libzstd.a)
target_link_options(cuda-tidy-standalone PRIVATE -s
  # So that LD_LIBRARY_PATH cannot put another Z3 first.
  LINKER:--disable-new-dtags)
set_target_properties(cuda-tidy-standalone PROPERTIES
  OUTPUT_NAME cuda-tidy
  RUNTIME_OUTPUT_DIRECTORY ${STANDALONE}
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH "$ORIGIN/../lib/cuda-tidy")

# Installed over the ordinary tree, this component makes it stand alone.
set(COMPONENT COMPONENT standalone EXCLUDE_FROM_ALL)
install(TARGETS cuda-tidy-standalone DESTINATION bin ${COMPONENT})
file(REAL_PATH ${Z3_LIBRARY} Z3_FILE)
install(FILES ${Z3_FILE} DESTINATION lib/cuda-tidy ${COMPONENT})
foreach(package llvm-${LLVM_VERSION_MAJOR}-dev libz3-dev libzstd-dev zlib1g-dev)
  install(FILES /usr/share/doc/${package}/copyright RENAME ${package}
    DESTINATION share/doc/cuda-tidy/licenses ${COMPONENT})
endforeach()

configure_file(integrations/wheel/METADATA.in ${STANDALONE}/METADATA @ONLY)
