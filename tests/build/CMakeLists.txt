spar_program_test(test_sources.py release-only)
