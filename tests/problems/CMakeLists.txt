spar_unit_test(test_contract.c spar_problems spar_faults)
spar_unit_test(test_kernels.c spar_problems spar_faults)
