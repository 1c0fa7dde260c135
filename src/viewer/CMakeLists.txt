pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)

# The page is built into the program, with its style and script inside it.
set(parts page.html page.css page.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parts})
file(READ page.css style)
file(READ page.js script)
file(READ page.html page)
string(CONFIGURE "${page}" page @ONLY)
file(CONFIGURE OUTPUT page.cpp @ONLY CONTENT [[
#include "viewer/server.hpp"
const std::string_view smear::viewer_page = R"page(@page@)page";
]])

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(smear_viewer STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)
target_link_libraries(smear_viewer PUBLIC smear_api PRIVATE PkgConfig::httplib)
target_compile_options(smear_viewer PRIVATE $<$<CONFIG:Release>:-O1>)
