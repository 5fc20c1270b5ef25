executable('time-validate', 'time_validate.c', dependencies: [client_dep, read_dep],
           build_by_default: false)
