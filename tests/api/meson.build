check_programs += {
  'graph-api': [files('test_graph_api.c'), [api_dep, threads]],
  'op-api': [files('test_op_api.c'), [api_dep]],
  'api-memory': [files('test_api_memory.c'), [api_dep, allocation_dep]],
  'facts-api': [files('test_facts_api.c'), [api_dep]],
}
pytest_folders += 'api'
