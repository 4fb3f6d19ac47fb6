spar_program_test(test_project_file.py)
spar_program_test(test_example_project.py release-only)
spar_program_test(test_clean_builds.py release-only)
