spar_unit_test(test_bisection.c spar_suites)
spar_program_test(test_revisions.py)
spar_program_test(test_rules.py release-only)
spar_program_test(test_counting.py release-only)
