add_executable(mutants mutants/mutants.c mutants/wallbreak.c mutants/deadend.c mutants/waypoints.c)
target_link_libraries(mutants PRIVATE spar_check spar_problems)
add_test(NAME check_mutants COMMAND mutants survey ${PROJECT_SOURCE_DIR}/corpora)
set_tests_properties(check_mutants PROPERTIES LABELS release-only TIMEOUT 600)

add_executable(letters letters.c)
target_link_libraries(letters PRIVATE spar_cli)
set_target_properties(letters PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

spar_unit_test(test_check_parts.c spar_check)
spar_program_test(test_check_situations.py release-only)
spar_program_test(test_check_any_problem.py)
spar_program_test(test_check_examples.py release-only)
spar_program_test(test_check_warm.py release-only)
spar_program_test(test_check_less_to_write.py)
spar_program_test(test_check_packages.py)

spar_add_folders(*)
