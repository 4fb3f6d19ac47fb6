spar_program_test(test_tools.py release-only)
