# What `cmake --install` and `cpack` deliver.

include(CMakePackageConfigHelpers)

# An install stops at the first file that is missing. So building the program builds all that is installed, and the
# program is copied only after what it needs to start. The wheel has no use for the library.
if(NOT SKBUILD)
  add_dependencies(smear_cli smear)
endif()

install(TARGETS smear EXPORT smear)
install(DIRECTORY include/smear TYPE INCLUDE)
install(EXPORT smear NAMESPACE smear:: FILE smearConfig.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/smear)
write_basic_package_version_file(smearConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/smearConfigVersion.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/smear)

# Debian has no Open Image Denoise 2, so smear carries it in a folder of its own.
smear_install_denoiser(${CMAKE_INSTALL_LIBDIR}/smear ${CMAKE_INSTALL_DOCDIR}/OpenImageDenoise)
if(SMEAR_GRID_READERS)
  install(TARGETS ${SMEAR_GRID_READERS} DESTINATION ${CMAKE_INSTALL_LIBDIR}/smear)
endif()
install(TARGETS smear_cli)
file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(smear_cli PROPERTIES INSTALL_RPATH $ORIGIN/${libraries}/smear)
set_target_properties(smear PROPERTIES INSTALL_RPATH $ORIGIN/smear)

install(FILES docs/scene.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/smear)
install(DIRECTORY scenes assets DESTINATION ${CMAKE_INSTALL_DATADIR}/smear PATTERN *.?pp EXCLUDE PATTERN *.py EXCLUDE)
install(DIRECTORY blender/smear_blender DESTINATION ${CMAKE_INSTALL_DATADIR}/smear PATTERN __pycache__ EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
# Where Debian looks for the licence.
install(FILES LICENSE RENAME copyright TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES scripts/packaging/smear.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES scripts/packaging/completion.bash RENAME smear
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The smear project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ffmpeg)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS slurm-client)
include(CPack)
