# Compiler settings, and the static library that each folder of src/ becomes.

add_library(smear_options INTERFACE)
target_compile_features(smear_options INTERFACE cxx_std_20)
target_include_directories(smear_options INTERFACE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(smear_options INTERFACE SMEAR_VERSION="${PROJECT_VERSION}")
# Contraction would fuse the two products of a triangle's edge test unevenly, and let rays leak between neighbours.
target_compile_options(smear_options INTERFACE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                       -ffp-contract=off -fno-math-errno $<$<BOOL:${SMEAR_WERROR}>:-Werror>)

add_library(smear_instructions INTERFACE)
if(NOT SMEAR_PORTABLE AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(smear_instructions INTERFACE -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
  target_compile_definitions(smear_options INTERFACE SMEAR_AVX2)
endif()

set(SMEAR_LAYERS "")

# Makes smear_<name> from src/<name>/, on top of the layers made before it.
function(smear_layer name)
  cmake_parse_arguments(ARG "" "" "LINKS" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  list(TRANSFORM SMEAR_LAYERS PREPEND smear_ OUTPUT_VARIABLE below)
  if(sources)
    add_library(smear_${name} STATIC ${sources})
    target_link_libraries(smear_${name} PUBLIC smear_options smear_instructions ${below} ${ARG_LINKS})
  else()
    add_library(smear_${name} INTERFACE)
    target_link_libraries(smear_${name} INTERFACE smear_options smear_instructions ${below} ${ARG_LINKS})
  endif()
  set(SMEAR_LAYERS ${SMEAR_LAYERS} ${name} PARENT_SCOPE)
endfunction()
