# The installed tree, which can be moved, and the Debian package made from it.
include(CMakePackageConfigHelpers)

# The build folder is laid out alike, so that it can stand in for one.
set(PACKAGE_FOLDER lib/cmake/CudaTidy)
configure_file(integrations/cmake/CudaTidyConfig.cmake
  ${PACKAGE_FOLDER}/CudaTidyConfig.cmake COPYONLY)
write_basic_package_version_file(${PACKAGE_FOLDER}/CudaTidyConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/share/doc)
file(CREATE_LINK ${CMAKE_SOURCE_DIR}/docs ${CMAKE_BINARY_DIR}/share/doc/cuda-tidy
  SYMBOLIC)

set_target_properties(cuda-tidy PROPERTIES
  INSTALL_RPATH "$ORIGIN/../lib" INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS cuda-tidy DESTINATION bin)
install(DIRECTORY ${CMAKE_BINARY_DIR}/${PACKAGE_FOLDER}/
  DESTINATION ${PACKAGE_FOLDER})
install(DIRECTORY docs/ DESTINATION share/doc/cuda-tidy)
install(FILES LICENSE DESTINATION share/doc/cuda-tidy RENAME copyright)

# Clang's libraries come without its built-in headers.
file(REAL_PATH ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include
  BUILTIN_HEADERS)
install(DIRECTORY ${BUILTIN_HEADERS}/
  DESTINATION lib/cuda-tidy/clang/${LLVM_VERSION_MAJOR}/include)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME cuda-tidy)
set(CPACK_PACKAGE_CONTACT "The cuda-tidy project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Finds faults in CUDA code, without a GPU")
set(CPACK_PACKAGE_DESCRIPTION
  "It reads each kernel together with the host code that launches it.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libstdc++-dev | g++")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "nvidia-cuda-dev (>= 12) | cuda-toolkit")
include(CPack)
