check_programs += {'graph-api': [files('test_graph_api.c'), [api_dep, threads]]}
check_programs += {'op-api': [files('test_op_api.c'), [api_dep]]}
pytest_folders += 'api'
