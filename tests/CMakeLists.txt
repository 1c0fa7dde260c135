find_package(GTest REQUIRED)
include(GoogleTest)

# The fuzz targets, which the tests replay. They also call two parsers that are otherwise only in programs.
add_library(smear_fuzz_targets OBJECT fuzz/targets.cpp fuzz/file_targets.cpp
            ${PROJECT_SOURCE_DIR}/src/cli/option_values.cpp)
target_link_libraries(smear_fuzz_targets PUBLIC smear_viewer)
target_include_directories(smear_fuzz_targets PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(smear_fuzz_targets PRIVATE $<$<NOT:$<BOOL:${SMEAR_FUZZ}>>:-O0>)
if(TARGET smear-read-nvdb)
  pkg_check_modules(blosc REQUIRED IMPORTED_TARGET blosc)
  target_sources(smear_fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR}/src/grid_readers/nanovdb_file.cpp)
  target_include_directories(smear_fuzz_targets SYSTEM PRIVATE ${NanoVDB_INCLUDE_DIR})
  target_link_libraries(smear_fuzz_targets PUBLIC PkgConfig::blosc ZLIB::ZLIB)
  target_compile_definitions(smear_fuzz_targets PRIVATE SMEAR_HAS_NANOVDB)
endif()

# One program for all tests. Their folders mirror src/, and in a unity build related folders are one compilation.
file(GLOB sources CONFIGURE_DEPENDS */*_test.cpp)
add_executable(smear_tests ${sources})
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME folder)
  if(folder MATCHES "^(base|animation|geometry|sampling|materials|lights|media|guiding|image|fuzz)$")
    set(folder units)
  elseif(folder MATCHES "^(accel|scene|nodes|modeling|compile)$")
    set(folder motion)
  elseif(folder MATCHES "^(integrator|film|render)$")
    set(folder pictures)
  elseif(folder MATCHES "^(json|formats|gltf|gltf_import|assets|loader|studio)$")
    set(folder reading)
  else()
    set(folder commands)
  endif()
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()
set_target_properties(smear_tests PROPERTIES UNITY_BUILD_MODE GROUP)
target_link_libraries(smear_tests PRIVATE smear_api smear_fuzz_targets GTest::gtest_main PkgConfig::tiff)
target_include_directories(smear_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(smear_tests PRIVATE SMEAR_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           SMEAR_PROGRAM="$<TARGET_FILE:smear_cli>")
# The code under test is optimised in its own library, and the tests compile several times sooner without.
target_compile_options(smear_tests PRIVATE -O0)
add_dependencies(smear_tests smear_cli)
gtest_discover_tests(smear_tests TEST_FILTER -Slurm.* DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                     PROPERTIES TIMEOUT 600)

add_test(NAME Slurm COMMAND ${PROJECT_SOURCE_DIR}/scripts/with-slurm $<TARGET_FILE:smear_tests> --gtest_filter=Slurm.*)
set_tests_properties(Slurm PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 COST 100)
add_test(NAME Layers.IncludesFollowTheOrder COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-layers)

# The few tests that ThreadSanitizer runs, alone so that they build quickly.
add_executable(smear_thread_tests EXCLUDE_FROM_ALL render/threads_test.cpp)
target_link_libraries(smear_thread_tests PRIVATE smear_studio GTest::gtest_main)
target_include_directories(smear_thread_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})

if(SMEAR_FUZZ)
  add_executable(smear_fuzz fuzz/entry.cpp)
  target_link_libraries(smear_fuzz PRIVATE smear_fuzz_targets)
  target_link_options(smear_fuzz PRIVATE -fsanitize=fuzzer)
endif()
