run_by_tests += shared_module('mock', 'mock_library.c', include_directories: includes)
check_programs += {'elements': [files('test_elements.c'), client_dep]}
pytest_folders += 'client'
