# The solvers, the references and the checking core, without the libraries that the command line
# needs, so that a bare cross compiler can build them.
cmake_minimum_required(VERSION 3.21)
project(spar_cross LANGUAGES C)

set(root ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
include(${root}/cmake/Libraries.cmake)
find_package(OpenMP REQUIRED COMPONENTS C)

add_library(spar_header INTERFACE)
target_include_directories(spar_header INTERFACE ${root}/harness/include)

# xxHash is all header, but the host's include folder must not be on a cross compiler's path.
find_file(host_xxhash xxhash.h PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
set(XXHASH_INCLUDE_DIR ${PROJECT_BINARY_DIR}/xxhash CACHE PATH "")
configure_file(${host_xxhash} xxhash/xxhash.h COPYONLY)

foreach(folder harness/base harness/run harness/read harness/subject harness/problem
               solvers reference problems)
  add_subdirectory(${root}/${folder} ${folder})
endforeach()

set(round case_source.c round.c round_work.c)
list(TRANSFORM round PREPEND ${root}/harness/verify/)
add_executable(digests digests.c ${round})
target_link_libraries(digests PRIVATE spar_problems spar_problem OpenMP::OpenMP_C)
