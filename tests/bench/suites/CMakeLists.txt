spar_program_test(test_revisions.py)
