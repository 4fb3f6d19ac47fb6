spar_unit_test(test_core.c spar_core)
