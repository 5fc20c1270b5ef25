pytest_folders += 'python'
run_by_tests += python_link
check_programs += {'onnx-result': [files('test_onnx_result.c'), [read_dep]]}
