# The library that formats/grid_file.cpp loads. smear builds without it too.

find_path(OpenVDB_INCLUDE_DIR openvdb/openvdb.h)
find_path(NanoVDB_INCLUDE_DIR nanovdb/NanoVDB.h)
find_path(Boost_INCLUDE_DIR boost/numeric/conversion/conversion_traits.hpp)
find_library(OpenVDB_LIBRARY openvdb)
pkg_check_modules(blosc QUIET IMPORTED_TARGET blosc)
if(NOT (OpenVDB_INCLUDE_DIR AND NanoVDB_INCLUDE_DIR AND Boost_INCLUDE_DIR AND OpenVDB_LIBRARY AND blosc_FOUND))
  message(WARNING "OpenVDB, NanoVDB, Blosc or Boost was not found, so this smear will not read grids; see docs/media.md")
  return()
endif()

add_library(smear_grids MODULE read_grids.cpp nanovdb_file.cpp openvdb_file.cpp)
target_include_directories(smear_grids SYSTEM PRIVATE ${OpenVDB_INCLUDE_DIR} ${NanoVDB_INCLUDE_DIR} ${Boost_INCLUDE_DIR})
target_link_libraries(smear_grids PRIVATE smear_options ${OpenVDB_LIBRARY} OpenEXR::OpenEXR TBB::tbb PkgConfig::blosc ZLIB::ZLIB)
target_compile_options(smear_grids PRIVATE -O1)
# Its symbols must stay visible, since it shares the statics of OpenVDB's templates with that library.
set_target_properties(smear_grids PROPERTIES UNITY_BUILD OFF LIBRARY_OUTPUT_DIRECTORY ${SMEAR_PLUGIN_FOLDER})
add_dependencies(smear smear_grids)
