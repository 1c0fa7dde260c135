find_package(GTest REQUIRED)
include(GoogleTest)

add_library(smear_test_options INTERFACE)
target_link_libraries(smear_test_options INTERFACE smear_options smear_instructions GTest::gtest)
target_include_directories(smear_test_options INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(smear_test_options INTERFACE SMEAR_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The code under test is optimised in its own library; the tests compile twice as fast without.
target_compile_options(smear_test_options INTERFACE -O1)

# One test program for each folder here. A folder named after a layer links that layer; any other links them all.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM sources REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    continue()
  endif()
  file(GLOB own CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${own})
  set(layer pipeline)
  if(folder IN_LIST SMEAR_LAYERS)
    set(layer ${folder})
  endif()
  target_link_libraries(${folder}_tests PRIVATE smear_test_options smear_${layer} GTest::gtest_main)
  if(TARGET smear_cli AND NOT folder IN_LIST SMEAR_LAYERS)
    add_dependencies(${folder}_tests smear_cli)
    target_compile_definitions(${folder}_tests PRIVATE SMEAR_PROGRAM="$<TARGET_FILE:smear_cli>")
  endif()
  gtest_discover_tests(${folder}_tests TEST_PREFIX ${folder}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
endforeach()

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/CMakeLists.txt)
  add_subdirectory(fuzz)
endif()

add_test(NAME layers.IncludesFollowTheOrder COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-layers)
