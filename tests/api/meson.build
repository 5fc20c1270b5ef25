check_programs += {'graph-api': [files('test_graph_api.c'), [api_dep, threads]]}
check_programs += {'op-api': [files('test_op_api.c'), [api_dep]]}
check_programs += {'api-memory': [files('test_api_memory.c'), [api_dep, allocation_dep]]}
check_programs += {'facts-api': [files('test_facts_api.c'), [api_dep]]}
pytest_folders += 'api'
