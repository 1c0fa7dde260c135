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
