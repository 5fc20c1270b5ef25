if with_executor
  run_by_tests += executable('driver', 'driver.c', dependencies: [exec_dep, jansson])
  pytest_folders += 'exec'
  count_allocations = declare_dependency(link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=free')
  check_programs += {
    'plan': [files('test_plan.c'), [exec_dep, threads, count_allocations]],
    'listed-ops': [files('test_listed_ops.c'), [exec_dep, tables_dep]],
  }
endif
