run_by_tests += shared_module('mock', 'mock_library.c', include_directories: includes)
pytest_folders += 'client'
