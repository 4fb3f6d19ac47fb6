spar_unit_test(test_same_fault.c spar_result)
spar_program_test(test_results.py release-only)
spar_unit_test(test_blame.c spar_result)
