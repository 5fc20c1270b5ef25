check_programs += {'model': [files('test_model.c'), []]}
check_programs += {'save': [files('test_save.c'), []]}
