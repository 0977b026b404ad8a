# Lets a source file include each file named as a string literal, in the
# form `#include "NAME.inc"`.
function(embed_texts source)
  set(folder ${CMAKE_BINARY_DIR}/embedded)
  foreach(path IN LISTS ARGN)
    get_filename_component(name ${path} NAME)
    file(READ ${path} text)
    file(CONFIGURE OUTPUT ${folder}/${name}.inc @ONLY
      CONTENT "R\"embedded(@text@)embedded\"\n")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set_source_files_properties(${source} PROPERTIES INCLUDE_DIRECTORIES ${folder})
endfunction()
