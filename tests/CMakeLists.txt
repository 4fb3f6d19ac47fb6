find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)

# spar_unit_test(FILE.c [libraries...]): a cmocka program.
function(spar_unit_test source)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests/support)
  target_link_libraries(${name} PRIVATE ${ARGN} ${CMOCKA_LIBRARY})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS unit TIMEOUT 600)
endfunction()

# spar_program_test(FILE.py [labels...]): a unittest module that drives the built programs.
function(spar_program_test source)
  cmake_path(GET source STEM name)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest -v ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set(environment SPAR_BUILD=${PROJECT_BINARY_DIR} SPAR_SANITIZE=${SPAR_SANITIZE}
                  PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" LABELS "${ARGN}" TIMEOUT 600
                       SKIP_REGULAR_EXPRESSION "OK \\(skipped=")
  if("release-only" IN_LIST ARGN) # these are the slow ones, so they start first
    set_tests_properties(${name} PROPERTIES COST 100)
  endif()
endfunction()

spar_add_folders(*)
