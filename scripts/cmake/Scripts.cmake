# The Blender add-on and the USD reader are built into smear, so that they are wherever the program or the library is.

# Defines the C++ function `function`, in `layer`, to return the Python modules of `folder`.
function(smear_embed_scripts layer function folder)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.py)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(entries "")
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    file(READ ${file} text)
    string(APPEND entries "{\"${name}\", R\"python(${text})python\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${function}.cpp @ONLY CONTENT [[
#include "base/script_process.hpp"
std::vector<smear::ScriptFile> smear::@function@() { return {@entries@}; }
]])
  target_sources(smear_${layer} PRIVATE ${PROJECT_BINARY_DIR}/${function}.cpp)
  set_source_files_properties(${PROJECT_BINARY_DIR}/${function}.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

smear_embed_scripts(blender addon_files blender/smear_blender)
smear_embed_scripts(assets usd_reader_files python/smear_usd)

# A program in the build folder uses the Python that scripts/get-usd has made.
if(EXISTS ${PROJECT_SOURCE_DIR}/build-usd/complete)
  file(MAKE_DIRECTORY ${SMEAR_PLUGIN_FOLDER})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/build-usd ${SMEAR_PLUGIN_FOLDER}/usd SYMBOLIC)
endif()
