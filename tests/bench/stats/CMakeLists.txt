spar_unit_test(test_stats.c spar_readers)
spar_unit_test(test_date.c spar_readers)
spar_program_test(test_compare.py)
