spar_program_test(test_layout.py)
