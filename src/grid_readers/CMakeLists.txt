# The programs that formats/grid_process.cpp runs. smear builds without them too.

find_path(OpenVDB_INCLUDE_DIR openvdb/openvdb.h)
find_path(NanoVDB_INCLUDE_DIR nanovdb/NanoVDB.h)
find_path(Boost_INCLUDE_DIR boost/numeric/conversion/conversion_traits.hpp)
find_library(OpenVDB_LIBRARY openvdb)
pkg_check_modules(blosc QUIET IMPORTED_TARGET blosc)
if(NOT (OpenVDB_INCLUDE_DIR AND NanoVDB_INCLUDE_DIR AND Boost_INCLUDE_DIR AND OpenVDB_LIBRARY AND blosc_FOUND))
  message(WARNING "OpenVDB, NanoVDB, Blosc or Boost was not found, so this smear will not read grids; see docs/media.md")
  return()
endif()

add_library(smear_grid_server OBJECT main.cpp allocation.cpp)
target_include_directories(smear_grid_server SYSTEM PUBLIC ${OpenVDB_INCLUDE_DIR} ${NanoVDB_INCLUDE_DIR} ${Boost_INCLUDE_DIR})
target_link_libraries(smear_grid_server PUBLIC smear_options)
target_compile_options(smear_grid_server PUBLIC -O1)
set_target_properties(smear_grid_server PROPERTIES UNITY_BUILD OFF)

# There is one for each format, since OpenVDB takes longer to load than a small file takes to read.
add_executable(smear-read-vdb openvdb_file.cpp)
target_link_libraries(smear-read-vdb PRIVATE smear_grid_server ${OpenVDB_LIBRARY} OpenEXR::OpenEXR TBB::tbb)
add_executable(smear-read-nvdb nanovdb_file.cpp)
target_link_libraries(smear-read-nvdb PRIVATE smear_grid_server PkgConfig::blosc ZLIB::ZLIB)

set(readers smear-read-vdb smear-read-nvdb)
set_target_properties(${readers} PROPERTIES UNITY_BUILD OFF RUNTIME_OUTPUT_DIRECTORY ${SMEAR_PLUGIN_FOLDER})
add_dependencies(smear ${readers})
set(SMEAR_GRID_READERS ${readers} PARENT_SCOPE)
