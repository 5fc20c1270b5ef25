run_by_tests += executable('report-driver', 'driver.c', dependencies: report_dep,
                           link_args: '-Wl,--wrap=malloc,--wrap=calloc')
pytest_folders += 'report'
