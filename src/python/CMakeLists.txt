find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(smear_python NB_STATIC NB_SUPPRESS_WARNINGS ${sources} $<TARGET_OBJECTS:smear_processor_check>)
target_link_libraries(smear_python PRIVATE smear_api)
target_link_options(smear_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(smear_python PROPERTIES OUTPUT_NAME _native INSTALL_RPATH $ORIGIN/lib)

# The wheel: the module, the program beside it, and the libraries that both use.
if(SKBUILD)
  set_target_properties(smear_cli PROPERTIES INSTALL_RPATH $ORIGIN/lib)
  install(TARGETS smear_python smear_cli DESTINATION . COMPONENT python)
  if(SMEAR_GRID_READERS)
    install(TARGETS ${SMEAR_GRID_READERS} DESTINATION lib COMPONENT python)
  endif()
  # A wheel cannot hold links, so it has each library only under the name that it is loaded by.
  list(FILTER denoiser_files EXCLUDE REGEX "libOpenImageDenoise\\.so\\.[0-9]+\\.")
  foreach(file IN LISTS denoiser_files)
    cmake_path(GET file FILENAME name)
    file(REAL_PATH ${file} file)
    install(PROGRAMS ${file} RENAME ${name} DESTINATION lib COMPONENT python)
  endforeach()
  install(FILES ${denoiser_licences} DESTINATION lib/licences COMPONENT python)
endif()
