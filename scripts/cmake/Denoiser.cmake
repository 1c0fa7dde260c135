# Open Image Denoise, from the system or from where scripts/get-denoiser puts it. smear builds without it too.

add_library(smear_denoiser INTERFACE)
if(SMEAR_DENOISE)
  if(SKBUILD)
    # pip runs no script of ours first.
    execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/get-denoiser)
  endif()
  find_package(OpenImageDenoise 2 QUIET PATHS ${PROJECT_SOURCE_DIR}/build-denoiser)
endif()
if(OpenImageDenoise_FOUND)
  target_link_libraries(smear_denoiser INTERFACE OpenImageDenoise)
  target_compile_definitions(smear_denoiser INTERFACE SMEAR_HAS_DENOISER)
elseif(SMEAR_DENOISE)
  message(WARNING "Open Image Denoise 2 was not found, so this smear will not denoise; see docs/denoising.md")
endif()

# Installs the denoiser, if there is one, and its licences. Further arguments go to `install`. A wheel or a zip cannot
# hold links, so each library is installed only under the name that it is loaded by.
function(smear_install_denoiser library_folder licence_folder)
  if(NOT OpenImageDenoise_FOUND)
    return()
  endif()
  get_target_property(library OpenImageDenoise LOCATION)
  cmake_path(GET library PARENT_PATH folder)
  foreach(name .so.${OpenImageDenoise_VERSION_MAJOR} _core.so.${OpenImageDenoise_VERSION}
               _device_cpu.so.${OpenImageDenoise_VERSION})
    file(REAL_PATH ${folder}/libOpenImageDenoise${name} file)
    install(PROGRAMS ${file} RENAME libOpenImageDenoise${name} DESTINATION ${library_folder} ${ARGN})
  endforeach()
  file(GLOB licences ${folder}/../share/doc/OpenImageDenoise/*.txt)
  install(FILES ${licences} DESTINATION ${licence_folder} ${ARGN})
endfunction()
