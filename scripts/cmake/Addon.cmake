# The Blender add-on is built into smear, so that a .blend renders wherever the program or the library is.

file(GLOB addon_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/blender/smear_blender/*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${addon_files})
set(entries "")
foreach(file IN LISTS addon_files)
  cmake_path(GET file FILENAME name)
  file(READ ${file} text)
  string(APPEND entries "{\"${name}\", R\"python(${text})python\"},\n")
endforeach()
file(CONFIGURE OUTPUT addon_files.cpp @ONLY CONTENT [[
#include "blender/addon_files.hpp"
std::vector<smear::AddonFile> smear::addon_files() { return {@entries@}; }
]])
target_sources(smear_blender PRIVATE ${PROJECT_BINARY_DIR}/addon_files.cpp)
set_source_files_properties(${PROJECT_BINARY_DIR}/addon_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
