if with_executor
  executable('driver', 'driver.c', dependencies: [exec_dep, jansson])
  pytest_folders += 'exec'
endif
