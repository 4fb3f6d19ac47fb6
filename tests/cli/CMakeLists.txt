spar_program_test(test_commands.py)
spar_program_test(test_inputs.py)
spar_program_test(test_limits.py release-only)
spar_program_test(test_no_bare_pass.py release-only)
