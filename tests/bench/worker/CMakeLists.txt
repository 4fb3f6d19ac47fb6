add_executable(bench-planted planted.c)
target_link_libraries(bench-planted PRIVATE spar::spar)

# For tools/against.py.
add_executable(bench-slowed slowed.c)
target_link_libraries(bench-slowed PRIVATE spar_problems spar_cli)

set_target_properties(bench-planted bench-slowed PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

spar_program_test(test_bench.py)
spar_program_test(test_bench_against.py)
