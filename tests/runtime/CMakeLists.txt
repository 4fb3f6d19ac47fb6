foreach(name planted mistaken)
  add_executable(${name}-kernels ${name}.c)
  target_link_libraries(${name}-kernels PRIVATE spar_cli m)
  set_target_properties(${name}-kernels PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
# These mistakes are to be found in an ordinary optimised build.
target_compile_options(planted-kernels PRIVATE -O2 -fno-sanitize=all)

spar_program_test(test_planted_kernels.py)
spar_program_test(test_real_kernels.py release-only)
