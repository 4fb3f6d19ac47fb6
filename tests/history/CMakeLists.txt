spar_unit_test(test_overrule.c spar_history)
spar_unit_test(test_change_points.c spar_history)

add_executable(simulate-histories simulate_histories.c)
target_link_libraries(simulate-histories PRIVATE spar_history)
set_target_properties(simulate-histories PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

spar_program_test(test_import.py)
spar_program_test(test_gate.py)
spar_program_test(test_merge.py)
spar_program_test(test_upgrade.py)
spar_program_test(test_real_noise.py release-only)
spar_program_test(test_history_safety.py)
spar_program_test(test_history_verdicts.py)
spar_program_test(test_simulated_sweeps.py release-only)

spar_add_folders(*)
