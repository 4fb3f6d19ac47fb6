cmake_minimum_required(VERSION 3.21)
project(edit-distance LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
option(PLANT_BUG "Put a bug in the fast kernel, to see it found" OFF)
set(SPAR_GIT_URL "" CACHE STRING "Build spar from this repository, instead of using an installed one")

if(SPAR_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(spar GIT_REPOSITORY "${SPAR_GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(spar)
else()
  find_package(spar 1.0 REQUIRED)
endif()

add_executable(edit-distance edit_distance.c)
target_link_libraries(edit-distance PRIVATE spar::spar)
target_compile_definitions(edit-distance PRIVATE $<$<BOOL:${PLANT_BUG}>:PLANT_BUG>)
spar_add_fuzz_target(edit-distance)

enable_testing()
add_test(NAME verify COMMAND edit-distance verify --cases 100k --seed 1)
