cli_sources = files('main.c', 'command.c', 'json.c', 'terminal.c')
cli_sources += files('check.c', 'check_file.c', 'check_paths.c', 'check_request.c')
cli_sources += files('caps.c', 'explain.c', 'explain_log.c', 'socs.c')

cli_deps = [api_dep]

qnnlint = executable('qnnlint', cli_sources, dependencies: cli_deps, install: true)
