# find_package(CudaTidy) gives the program as CudaTidy::cuda-tidy, and:
#
#   cuda_tidy_target(<target> [ALL] [OPTIONS <cuda-tidy option>...])
#
# which adds <target>-cuda-tidy, with one build step for each source file. The
# target cuda-tidy builds all of those; with ALL, the default build does too.
if(CMAKE_VERSION VERSION_LESS 3.21)
  set(CudaTidy_FOUND FALSE)
  set(CudaTidy_NOT_FOUND_MESSAGE "cuda-tidy's package needs CMake 3.21")
  return()
endif()
cmake_policy(VERSION 3.21...3.25)

if(NOT TARGET CudaTidy::cuda-tidy)
  file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}/../../../bin/cuda-tidy"
    CudaTidy_EXECUTABLE)
  add_executable(CudaTidy::cuda-tidy IMPORTED GLOBAL)
  set_target_properties(CudaTidy::cuda-tidy PROPERTIES
    IMPORTED_LOCATION "${CudaTidy_EXECUTABLE}")
endif()

function(cuda_tidy_target target)
  cmake_parse_arguments(PARSE_ARGV 1 arg ALL "" OPTIONS)
  if(NOT TARGET ${target} OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "cuda_tidy_target: expected <target> [ALL] "
      "[OPTIONS <option>...], but got: ${ARGV}")
  endif()
  if(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    message(FATAL_ERROR "cuda_tidy_target needs Ninja or Makefiles, "
      "which write compile_commands.json")
  endif()

  # CMake writes the database anew each time it runs. The steps depend on a
  # copy, which changes only when a command does.
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS ON)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}-cuda-tidy.dir")
  set(database "${folder}/compile_commands.json")
  add_custom_command(OUTPUT "${database}"
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different
      "${CMAKE_BINARY_DIR}/compile_commands.json" "${database}"
    DEPENDS "${CMAKE_BINARY_DIR}/compile_commands.json"
    COMMENT "" VERBATIM)

  get_target_property(sources ${target} SOURCES)
  get_target_property(source_folder ${target} SOURCE_DIR)
  list(REMOVE_DUPLICATES sources)
  set(stamps)
  foreach(source IN LISTS sources)
    set(file "${source}")
    if(source MATCHES "\\$<")
      # It may stand for several files or for none.
      set(file "$<TARGET_GENEX_EVAL:${target},${source}>")
    elseif(NOT source MATCHES "\\.(cu|cc|cpp|cxx|c\\+\\+|C)$")
      continue()
    endif()
    string(SHA1 name "${source}")
    set(stamp "${folder}/${name}")
    add_custom_command(OUTPUT "${stamp}"
      COMMAND CudaTidy::cuda-tidy --quiet -j1 --only-cuda -p "${database}"
        "--depfile=${stamp}.d" ${arg_OPTIONS} "${file}"
      COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
      DEPENDS "${database}" "$<TARGET_FILE:CudaTidy::cuda-tidy>"
      DEPFILE "${stamp}.d"
      WORKING_DIRECTORY "${source_folder}"
      COMMENT "cuda-tidy ${source}" VERBATIM COMMAND_EXPAND_LISTS)
    list(APPEND stamps "${stamp}")
  endforeach()

  set(by_default)
  if(arg_ALL)
    set(by_default ALL)
  endif()
  add_custom_target(${target}-cuda-tidy ${by_default} DEPENDS ${stamps})
  # Headers that the build generates must be there first.
  get_target_property(before ${target} MANUALLY_ADDED_DEPENDENCIES)
  if(before)
    add_dependencies(${target}-cuda-tidy ${before})
  endif()
  if(NOT TARGET cuda-tidy)
    add_custom_target(cuda-tidy)
  endif()
  add_dependencies(cuda-tidy ${target}-cuda-tidy)
endfunction()
