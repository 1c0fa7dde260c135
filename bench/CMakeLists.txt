find_package(embree 3 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(smear_bench ${sources} ../assets/character.cpp)
set_source_files_properties(../assets/character.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(smear_bench PRIVATE smear_api embree)
target_include_directories(smear_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(smear_bench PRIVATE SMEAR_PROGRAM="$<TARGET_FILE:smear_cli>"
                           SMEAR_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(smear_bench PRIVATE $<$<CONFIG:Release>:-O2>)
add_dependencies(smear_bench smear_cli)
