spar_program_test(test_sources.py release-only)
spar_program_test(test_cache.py release-only)
