cli_sources = files('main.c', 'command.c', 'json.c', 'terminal.c')
cli_sources += files('check.c', 'check_file.c', 'check_paths.c', 'check_request.c')
cli_sources += files('caps.c', 'explain.c', 'explain_log.c', '../lint/diagnosis.c', 'socs.c')

cli_deps = [api_dep]

cli_deps += declare_dependency(compile_args: '-Dql_json_append=ql_json_push') # report has that name
qnnlint = executable('qnnlint', cli_sources, dependencies: cli_deps, install: true)
