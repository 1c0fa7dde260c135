# A user's project. With -DSMEAR_GIT_URL and -DSMEAR_GIT_TAG it fetches smear, and otherwise it finds an installed one.
cmake_minimum_required(VERSION 3.22)
project(smear_user LANGUAGES CXX)

if(SMEAR_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(smear GIT_REPOSITORY ${SMEAR_GIT_URL} GIT_TAG ${SMEAR_GIT_TAG})
  FetchContent_MakeAvailable(smear)
else()
  find_package(smear 1.0 REQUIRED)
endif()

add_executable(user main.cpp)
target_link_libraries(user PRIVATE smear::smear)
