cmake_minimum_required(VERSION 3.21)

file(STRINGS harness/include/spar/spar.h version REGEX "#define SPAR_VERSION")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(spar VERSION ${version} LANGUAGES C
        DESCRIPTION "A harness in which fast code spars with obvious code")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

option(SPAR_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SPAR_WERROR "Treat warnings as errors" OFF)
set(SPAR_SANITIZE "" CACHE STRING "A value for -fsanitize=, such as address,undefined")

include(cmake/Rooms.cmake)
include(cmake/SparStamp.cmake)
find_package(OpenMP REQUIRED COMPONENTS C)

add_library(spar_header INTERFACE)
target_include_directories(spar_header INTERFACE harness/include)

spar_add_rooms(harness/* bench fuzz)
add_subdirectory(harness/cli)
spar_add_rooms(solvers reference harness/problems)

if(SPAR_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
