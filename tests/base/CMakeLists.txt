spar_unit_test(test_base.c spar_faults)
