spar_program_test(test_manual.py)
spar_program_test(test_manual_commands.py release-only)
