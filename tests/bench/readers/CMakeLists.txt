spar_program_test(test_formats.py)
spar_program_test(test_identities.py)
spar_program_test(test_own_figures.py)
spar_program_test(test_tool_output.py)
