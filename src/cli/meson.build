cli_sources = files('main.c', 'command.c', 'json.c', 'terminal.c')
cli_sources += files('caps.c', 'explain.c', 'explain_log.c', '../lint/diagnosis.c', 'socs.c')

cli_deps = [api_dep]

qnnlint = executable('qnnlint', cli_sources, dependencies: cli_deps, install: true)
