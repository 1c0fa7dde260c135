find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(smear_cli ${sources} $<TARGET_OBJECTS:smear_processor_check>)
target_link_libraries(smear_cli PRIVATE smear_viewer CLI11::CLI11)
target_compile_options(smear_cli PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(smear_cli PROPERTIES OUTPUT_NAME smear RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
