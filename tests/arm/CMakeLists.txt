spar_program_test(test_arm.py release-only)
