check_programs += {'target': [files('test_target.c'), tables_dep]}
