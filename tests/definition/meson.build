check_programs += {'definition': [files('test_definition.c'), op_text_dep]}
check_programs += {'shapes': [files('test_shapes.c', 'test_random_ops.c', 'shape_cases.c'), op_text_dep]}
pytest_folders += 'definition'
