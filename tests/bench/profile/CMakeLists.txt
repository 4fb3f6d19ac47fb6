spar_unit_test(test_cause.c spar_profile)
