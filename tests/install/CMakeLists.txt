foreach(test test_install test_package test_fetch)
  spar_program_test(${test}.py release-only)
  set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT
               CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER})
endforeach()
