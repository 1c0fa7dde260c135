# The shared library smear::smear, which exports only what include/smear/ declares.

include(GNUInstallDirs)

add_library(smear SHARED ${SMEAR_OBJECTS} $<TARGET_OBJECTS:smear_processor_check>)
add_library(smear::smear ALIAS smear)
target_link_libraries(smear PRIVATE smear_options ${SMEAR_DEPENDENCIES})
target_include_directories(smear INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(smear INTERFACE cxx_std_20)
target_link_options(smear PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/scripts/packaging/exports.map)
set_target_properties(smear PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                      LINKER_LANGUAGE CXX)
