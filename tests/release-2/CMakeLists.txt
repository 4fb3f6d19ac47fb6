spar_program_test(test_release_2.py release-only)
spar_program_test(test_imported.py)
