# Copies of the tracing code for newer instruction sets, among which integrator/kernels.cpp chooses at run time.
#
# A kernel is one compilation of the layers that tracing calls. All its symbols but the entry are then made local, so
# that the linker can never give its version of an inline function to a processor that cannot run it.

set(includes "")
foreach(layer math sampling animation geometry accel materials lights media compile integrator)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src
       ${PROJECT_SOURCE_DIR}/src/${layer}/*.cpp)
  list(REMOVE_ITEM sources integrator/kernels.cpp)
  foreach(source IN LISTS sources)
    string(APPEND includes "#include \"${source}\"\n")
  endforeach()
endforeach()
configure_file(${CMAKE_CURRENT_LIST_DIR}/kernel.cpp.in kernel.cpp @ONLY)

# The arguments after `name` are the compiler's flags for its instructions.
function(smear_kernel name)
  set(target smear_kernel_${name})
  add_library(${target} OBJECT ${PROJECT_BINARY_DIR}/kernel.cpp)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
  target_link_libraries(${target} PRIVATE smear_options fmt::fmt TBB::tbb)
  target_compile_definitions(${target} PRIVATE SMEAR_KERNEL_ENTRY=smear_trace_${name})
  target_compile_options(${target} PRIVATE ${ARGN} -fno-lto -fno-semantic-interposition $<$<CONFIG:>:-O2>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC then drops all that the entry does not reach. It must not reason about virtual calls, whose objects were made
    # outside the kernel.
    target_compile_options(${target} PRIVATE -fwhole-program -fno-devirtualize -fno-gnu-unique)
    if(CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
      # Otherwise GCC copies and clears a struct of vectors in smaller pieces, and the next whole load of one stalls.
      # For a larger struct it would use `rep stos` or `rep movs`, which are slow to start.
      set(by_size vector_loop:4096:noalign,libcall:-1:noalign)
      set(whole_vectors -mmove-max=256 -mstore-max=256 -mmemset-strategy=${by_size} -mmemcpy-strategy=${by_size})
      target_compile_options(${target} PRIVATE "$<$<CONFIG:Release>:${whole_vectors}>")
    endif()
  endif()

  set(sealed ${PROJECT_BINARY_DIR}/kernel_${name}.o)
  add_custom_command(OUTPUT ${sealed} DEPENDS ${target} $<TARGET_OBJECTS:${target}> VERBATIM
                     COMMAND ${CMAKE_OBJCOPY} --keep-global-symbol=smear_trace_${name} --remove-section=.group
                             $<TARGET_OBJECTS:${target}> ${sealed})
  target_sources(smear_integrator PRIVATE ${sealed})
  set(SMEAR_OBJECTS ${SMEAR_OBJECTS} ${sealed} PARENT_SCOPE)
endfunction()

set(avx2 -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
smear_kernel(avx2 ${avx2})
smear_kernel(avx512 ${avx2} -mavx512f -mavx512vl -mavx512dq -mavx512bw -mprefer-vector-width=256 -mtune=icelake-server)
