add_executable(faulty faulty.c)
target_link_libraries(faulty PRIVATE spar_cli)
add_executable(faulty-solution solution.c)
target_compile_options(faulty-solution PRIVATE -fno-sanitize=all)
target_link_options(faulty-solution PRIVATE -fno-sanitize=all)
set_target_properties(faulty faulty-solution PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
spar_add_fuzz_target(faulty)

spar_program_test(test_fault_table.py release-only)
spar_program_test(test_engine.py)
