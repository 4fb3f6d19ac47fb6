spar_program_test(test_formats.py)
