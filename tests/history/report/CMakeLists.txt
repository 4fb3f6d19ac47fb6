spar_program_test(test_report_formats.py)
spar_program_test(test_report_page.py release-only)
spar_program_test(test_two_runs.py)
spar_program_test(test_page_views.py release-only)
