cli_sources = files('main.c', 'command.c', 'json.c', 'terminal.c')
cli_sources += files('check.c', 'check_file.c', 'check_paths.c', 'check_request.c')
cli_sources += files('caps.c', 'explain.c', 'explain_log.c', 'socs.c')

cli_deps = [api_dep]

qnnlint = executable('qnnlint', cli_sources, dependencies: cli_deps, install: true)

install_man(meson.project_source_root() / 'docs/qnnlint.1')
install_data('completions/qnnlint.bash', rename: 'qnnlint',
             install_dir: get_option('datadir') / 'bash-completion/completions')
install_data('completions/_qnnlint', install_dir: get_option('datadir') / 'zsh/site-functions')
