# Compiler settings, and the static library that each folder of src/ becomes.

add_library(smear_options INTERFACE)
target_compile_features(smear_options INTERFACE cxx_std_20)
target_include_directories(smear_options INTERFACE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(smear_options INTERFACE SMEAR_VERSION="${PROJECT_VERSION}")
# Contraction would fuse the two products of a triangle's edge test unevenly, and let rays leak between neighbours.
target_compile_options(smear_options INTERFACE -Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-psabi
                       -ffp-contract=off -fno-math-errno $<$<BOOL:${SMEAR_WERROR}>:-Werror>)

# A unity build includes source files, and GCC then takes their private types for those of a header.
target_compile_options(smear_options INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)

if(SMEAR_SANITIZE)
  target_compile_definitions(smear_options INTERFACE SMEAR_SANITIZE _GLIBCXX_ASSERTIONS)
  target_compile_options(smear_options INTERFACE -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_link_options(smear_options INTERFACE -fsanitize=address,undefined)
  if(NOT SMEAR_FUZZ)
    # These check every use of every pointer, which keeps vectors out of registers. AddressSanitizer sees most such faults.
    target_compile_options(smear_options INTERFACE -fno-sanitize=null,alignment,object-size,pointer-overflow,vptr)
  endif()
endif()

if(SMEAR_FUZZ)
  target_compile_options(smear_options INTERFACE -fsanitize=fuzzer-no-link)
endif()

add_library(smear_instructions INTERFACE)
set(SMEAR_HAS_KERNELS FALSE)
if(NOT SMEAR_PORTABLE AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(SMEAR_HAS_KERNELS TRUE)
  target_compile_options(smear_instructions INTERFACE -msse4.2 -mpopcnt)
  target_compile_definitions(smear_options INTERFACE SMEAR_HAS_KERNELS)
endif()

# Built without the instructions that it checks for.
add_library(smear_processor_check OBJECT src/base/processor_check.cpp)
target_link_libraries(smear_processor_check PRIVATE smear_options)
set_target_properties(smear_processor_check PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)

set(SMEAR_LAYERS "")
set(SMEAR_OBJECTS "")
set(SMEAR_DEPENDENCIES "")

# Makes smear_<name> from src/<name>/, on top of the layers made before it. Later layers may include the headers of
# its LINKS, but not those of its PRIVATE_LINKS.
function(smear_layer name)
  cmake_parse_arguments(ARG "" "" "LINKS;PRIVATE_LINKS" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  list(TRANSFORM SMEAR_LAYERS PREPEND smear_ OUTPUT_VARIABLE below)
  list(FILTER sources EXCLUDE REGEX "processor_check.cpp$")
  if(NOT sources)
    add_library(smear_${name} INTERFACE)
    target_link_libraries(smear_${name} INTERFACE ${below})
  else()
    add_library(smear_${name} STATIC ${sources})
    target_link_libraries(smear_${name} PUBLIC smear_options smear_instructions ${below} ${ARG_LINKS}
                          PRIVATE ${ARG_PRIVATE_LINKS})
    # The same objects make the shared library.
    set_target_properties(smear_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
    target_compile_options(smear_${name} PRIVATE -fno-semantic-interposition)
    # A project that fetches smear and names no build type still gets a renderer that is fit to use.
    target_compile_options(smear_${name} PRIVATE $<$<OR:$<CONFIG:>,$<CONFIG:Release>>:-O2>)
    set(SMEAR_OBJECTS ${SMEAR_OBJECTS} $<TARGET_OBJECTS:smear_${name}> PARENT_SCOPE)
  endif()
  set(SMEAR_LAYERS ${SMEAR_LAYERS} ${name} PARENT_SCOPE)
  set(SMEAR_DEPENDENCIES ${SMEAR_DEPENDENCIES} ${ARG_LINKS} ${ARG_PRIVATE_LINKS} PARENT_SCOPE)
endfunction()
