find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
# All that depends on the version of Python is in the package nanobind-backend, so one wheel serves every version.
nanobind_add_module(smear_python BACKEND_MODULE nanobind_backend NB_SUPPRESS_WARNINGS ${sources}
                    $<TARGET_OBJECTS:smear_processor_check>)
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
  smear_install_denoiser(lib licences/OpenImageDenoise COMPONENT python)
  file(GLOB licence ${nanobind_ROOT}/../../nanobind-*.dist-info/licenses/*)
  install(FILES ${licence} DESTINATION licences/nanobind COMPONENT python)
endif()
