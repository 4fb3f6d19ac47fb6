spar_unit_test(test_contract.c spar_problems spar_problem)
spar_unit_test(test_kernels.c spar_problems spar_problem)
