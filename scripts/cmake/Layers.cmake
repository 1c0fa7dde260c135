# Compiler settings, and the static library that each folder of src/ becomes.

add_library(smear_options INTERFACE)
target_compile_features(smear_options INTERFACE cxx_std_20)
target_include_directories(smear_options INTERFACE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(smear_options INTERFACE SMEAR_VERSION="${PROJECT_VERSION}")
# Contraction would fuse the two products of a triangle's edge test unevenly, and let rays leak between neighbours.
target_compile_options(smear_options INTERFACE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                       -ffp-contract=off -fno-math-errno $<$<BOOL:${SMEAR_WERROR}>:-Werror>)

# A unity build includes source files, and GCC then takes their private types for those of a header.
target_compile_options(smear_options INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)

if(SMEAR_SANITIZE)
  target_compile_definitions(smear_options INTERFACE SMEAR_SANITIZE _GLIBCXX_ASSERTIONS)
  target_compile_options(smear_options INTERFACE -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_link_options(smear_options INTERFACE -fsanitize=address,undefined)
endif()

if(SMEAR_FUZZ)
  target_compile_options(smear_options INTERFACE -fsanitize=fuzzer-no-link)
endif()

add_library(smear_instructions INTERFACE)
if(NOT SMEAR_PORTABLE AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(smear_instructions INTERFACE -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
  target_compile_definitions(smear_options INTERFACE SMEAR_AVX2)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
    # Otherwise GCC copies and clears a struct of vectors in smaller pieces, and the next whole load of one stalls.
    # For a larger struct it would use `rep stos` or `rep movs`, which are slow to start.
    set(by_size vector_loop:4096:noalign,libcall:-1:noalign)
    set(whole_vectors -mmove-max=256 -mstore-max=256 -mmemset-strategy=${by_size} -mmemcpy-strategy=${by_size})

    target_compile_options(smear_instructions INTERFACE "$<$<CONFIG:Release>:${whole_vectors}>")
    target_link_options(smear_instructions INTERFACE "$<$<CONFIG:Release>:${whole_vectors}>")
  endif()
endif()

# Built without the instructions that it checks for.
add_library(smear_processor_check OBJECT src/base/processor_check.cpp)
target_link_libraries(smear_processor_check PRIVATE smear_options)
set_target_properties(smear_processor_check PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)

# The hot layers hold both machine code and GCC's intermediate form. The program is linked from the second, and
# everything else, quickly, from the first.
set(SMEAR_USE_LTO FALSE)
if(SMEAR_LTO AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT APPLE)
  set(SMEAR_USE_LTO TRUE)
  target_link_options(smear_options INTERFACE $<IF:$<BOOL:$<TARGET_PROPERTY:SMEAR_LINK_HOT>>,-flto=auto,-fno-lto>)
endif()

# Has the executable `target` optimised across the hot layers, where the build does that at all.
function(smear_optimize_at_link target)
  set_target_properties(${target} PROPERTIES SMEAR_LINK_HOT TRUE)
endfunction()

set(SMEAR_LAYERS "")
set(SMEAR_OBJECTS "")
set(SMEAR_DEPENDENCIES "")

# Makes smear_<name> from src/<name>/, on top of the layers made before it. A HOT layer runs for every ray.
function(smear_layer name)
  cmake_parse_arguments(ARG "HOT" "" "LINKS" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  list(TRANSFORM SMEAR_LAYERS PREPEND smear_ OUTPUT_VARIABLE below)
  list(FILTER sources EXCLUDE REGEX "processor_check.cpp$")
  if(NOT sources)
    add_library(smear_${name} INTERFACE)
    target_link_libraries(smear_${name} INTERFACE ${below})
  else()
    add_library(smear_${name} STATIC ${sources})
    target_link_libraries(smear_${name} PUBLIC smear_options smear_instructions ${below} ${ARG_LINKS})
    # The same objects make the shared library.
    set_target_properties(smear_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
    target_compile_options(smear_${name} PRIVATE -fno-semantic-interposition)
    if(ARG_HOT)
      # A project that fetches smear and names no build type still gets a renderer that is fit to use.
      target_compile_options(smear_${name} PRIVATE $<$<CONFIG:>:-O2>
                             $<$<BOOL:${SMEAR_USE_LTO}>:-flto -ffat-lto-objects>)
    else()
      target_compile_options(smear_${name} PRIVATE $<$<CONFIG:Release>:-O2>)
    endif()
    set(SMEAR_OBJECTS ${SMEAR_OBJECTS} $<TARGET_OBJECTS:smear_${name}> PARENT_SCOPE)
  endif()
  set(SMEAR_LAYERS ${SMEAR_LAYERS} ${name} PARENT_SCOPE)
  set(SMEAR_DEPENDENCIES ${SMEAR_DEPENDENCIES} ${ARG_LINKS} PARENT_SCOPE)
endfunction()
