spar_program_test(test_release_2.py release-only)
