add_executable(nightly-planted planted.c)
target_link_libraries(nightly-planted PRIVATE spar_cli)
set_target_properties(nightly-planted PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

spar_program_test(test_nightly.py)
spar_program_test(test_project_nights.py release-only)
spar_program_test(test_nightly_scripts.py release-only)
spar_program_test(test_earned_passes.py release-only)
spar_unit_test(test_suspects.c spar_nightly)
