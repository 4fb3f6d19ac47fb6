# The solvers, the references and the checking core, without the libraries that the command line
# needs, so that a bare cross compiler can build them.
cmake_minimum_required(VERSION 3.21)
project(spar_cross LANGUAGES C ASM)

set(root ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
include(${root}/cmake/Libraries.cmake)
find_package(OpenMP REQUIRED COMPONENTS C)

add_library(spar_header INTERFACE)
target_include_directories(spar_header INTERFACE ${root}/harness/include)

# xxHash is all header, but the host's include folder must not be on a cross compiler's path.
find_file(host_xxhash xxhash.h PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
set(XXHASH_INCLUDE_DIR ${PROJECT_BINARY_DIR}/xxhash CACHE PATH "")
configure_file(${host_xxhash} xxhash/xxhash.h COPYONLY)

foreach(folder harness/base harness/runtime harness/process solvers reference problems)
  add_subdirectory(${root}/${folder} ${folder})
endforeach()

set(round case_source.c evidence.c limit_plan.c round.c round_work.c)
list(TRANSFORM round PREPEND ${root}/harness/verify/)
add_library(runner OBJECT digests.c ${round} ${root}/harness/faults/mix.c
            ${root}/harness/result/case_file.c ${root}/harness/result/sketch.c)
target_link_libraries(runner PUBLIC spar_problems spar_process OpenMP::OpenMP_C)

set(examples tests.c plain.c vector_neon.c brighten_neon.S)
list(TRANSFORM examples PREPEND ${root}/examples/kernels/)
add_executable(digests $<TARGET_OBJECTS:runner>)
add_executable(examples ${examples} $<TARGET_OBJECTS:runner>)
add_executable(planted ${root}/tests/runtime/planted.c $<TARGET_OBJECTS:runner>)
foreach(program digests examples planted)
  target_compile_definitions(${program} PRIVATE SPAR_NO_MAIN)
  target_link_libraries(${program} PRIVATE spar_problems spar_process OpenMP::OpenMP_C)
endforeach()
