spar_unit_test(test_stats.c spar_history)
spar_unit_test(test_change_points.c spar_history)
spar_unit_test(test_date.c spar_history)

add_executable(nightly-planted planted.c)
target_link_libraries(nightly-planted PRIVATE spar_cli)
set_target_properties(nightly-planted PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(simulate-histories simulate_histories.c)
target_link_libraries(simulate-histories PRIVATE spar_history)
set_target_properties(simulate-histories PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

spar_program_test(test_compare.py)
spar_program_test(test_import.py)
spar_program_test(test_history_safety.py)
spar_program_test(test_history_verdicts.py)
spar_program_test(test_nightly.py)
spar_program_test(test_simulated_sweeps.py release-only)
spar_program_test(test_nightly_scripts.py release-only)
