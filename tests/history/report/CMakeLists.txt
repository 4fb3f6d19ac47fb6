spar_program_test(test_report_formats.py)
spar_program_test(test_report_page.py release-only)
